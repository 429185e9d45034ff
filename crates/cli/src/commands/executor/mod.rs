mod detect;
mod equipment;
mod isolation;
mod limits;
mod login;
mod set;
mod set_a2a;
mod show;
mod test;

use clap::Subcommand;

use super::context::{Context, Exit, Format};
use crate::help::help;

#[derive(Subcommand)]
pub enum Executor {
    #[command(about = help!("about_executor_detect"))]
    Detect(Format),
    #[command(subcommand, about = help!("about_executor_set"))]
    Set(Box<set::Set>),
    #[command(about = help!("about_executor_show"))]
    Show(Format),
    #[command(about = help!("about_executor_test"))]
    Test(test::Test),
    #[command(about = help!("about_executor_login"))]
    Login(login::Login),
}

impl Executor {
    pub async fn run(self, context: &Context) -> Exit {
        match self {
            Self::Detect(format) => detect::run(&format).await,
            Self::Set(set) => set.run(context).await,
            Self::Show(format) => show::run(context, &format).await,
            Self::Login(login) => login.run(context).await,
            Self::Test(test) => test.run(context).await,
        }
    }
}
