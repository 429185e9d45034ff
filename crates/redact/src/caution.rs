//! How much a wrong guess costs.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Caution {
    /// Logs and errors, where it costs a word.
    #[default]
    Message,
    /// Answers and files, where it breaks someone's work. A label counts only if its value looks like a secret.
    Deliverable,
}
