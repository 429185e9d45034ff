use std::process::ExitCode;

use a2a_engine::Settings;
use a2a_engine::settings::StoredSettings;
use clap::Subcommand;
use serde_json::Value;

use super::context::{Context, Exit, Format};
use crate::help::help;
use crate::output;

#[derive(Subcommand)]
pub enum Config {
    #[command(about = help!("about_config_list"))]
    List(Format),
    #[command(about = help!("about_config_get"))]
    Get { key: String },
    #[command(about = help!("about_config_set"))]
    Set {
        key: String,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
}

impl Config {
    pub fn run(self, Context { home, .. }: &Context) -> Exit {
        match self {
            Self::List(Format { json }) => {
                let stored = StoredSettings::read(home)?;
                match json {
                    true => output::json(&stored.settings),
                    false => output::table(
                        stored.settings.to_map().into_iter().map(|(key, value)| [key, output::plain(&value)]),
                    ),
                }
                stored.problems().for_each(output::warn);
            }
            Self::Get { key } => {
                let (stored, key) = (StoredSettings::read(home)?, normalized(&key));
                if let Some(problem) = stored.problem_of(&key) {
                    return Err(problem.clone());
                }
                output::say(output::plain(&stored.settings.get(&key)?));
            }
            Self::Set { key, value } => {
                let (key, value) = (normalized(&key), value.trim());
                let is_text = Settings::default().get(&key)?.is_string();
                let value = serde_json::from_str(value).ok().filter(|_| !is_text).unwrap_or_else(|| Value::from(value));
                Settings::set(home, &key, value.clone())?;
                output::table([[key, output::plain(&value)]]);
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn normalized(key: &str) -> String {
    key.trim().to_lowercase().replace('-', "_")
}
