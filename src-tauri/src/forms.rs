//! Values that the window both shows and sends back.

use a2a_engine::Problem;
use a2a_engine::executor::Mapping;
use a2a_engine::platform::ApiBase;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A mapping whose `env` is empty: its values may be keys, so the window sees only their names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ExecutorForm {
    pub mapping: Mapping,
    pub env: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Variable {
    pub name: String,
    /// `None` stands for the value that is stored under this name.
    pub value: Option<String>,
}

impl ExecutorForm {
    pub fn of(mut mapping: Mapping) -> Self {
        let names = std::mem::take(&mut mapping.env).into_keys();
        Self { env: names.map(|name| Variable { name, value: None }).collect(), mapping }
    }
}

/// Which platform. The address counts only in the custom environment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Site {
    pub environment: Environment,
    pub address: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Environment {
    Production,
    Development,
    Custom,
}

impl Site {
    pub fn at(api_base: &str) -> Self {
        match api_base {
            ApiBase::PRODUCTION => Self { environment: Environment::Production, address: String::new() },
            ApiBase::DEVELOPMENT => Self { environment: Environment::Development, address: String::new() },
            address => Self { environment: Environment::Custom, address: address.into() },
        }
    }

    pub fn api_base(&self) -> Result<ApiBase, Problem> {
        ApiBase::parse(match self.environment {
            Environment::Production => ApiBase::PRODUCTION,
            Environment::Development => ApiBase::DEVELOPMENT,
            Environment::Custom => &self.address,
        })
    }
}
