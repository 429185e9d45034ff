//! The flags that name a platform, for `pair`, `start`, `status` and `doctor`.

use a2a_engine::Problem;
use a2a_engine::platform::ApiBase;
use clap::{Args, ValueEnum};

use crate::help::help;

#[derive(Args, Default)]
pub struct Platform {
    #[arg(long, value_name = "URL", help = help!("help_api_base"))]
    api_base: Option<String>,
    #[arg(long, value_name = "dev|prod", hide_possible_values = true, help = help!("help_environment"))]
    env: Option<Environment>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Environment {
    #[value(alias = "development")]
    Dev,
    #[value(alias = "production")]
    Prod,
}

impl Platform {
    pub fn given(&self) -> Result<Option<ApiBase>, Problem> {
        let of_environment = self.env.map(|environment| match environment {
            Environment::Dev => ApiBase::DEVELOPMENT,
            Environment::Prod => ApiBase::PRODUCTION,
        });
        self.api_base.as_deref().or(of_environment).map(ApiBase::parse).transpose()
    }
}
