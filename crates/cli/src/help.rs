/// A help text from the catalog, for clap's attributes.
macro_rules! help {
    ($key:literal) => {
        a2a_engine::text!($key).to_string()
    };
}
pub(crate) use help;
