use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

use super::{Language, Text};

type Bundle = FluentBundle<FluentResource>;
type Arguments<'a> = &'a [(&'static str, Argument)];

/// One crate's messages. They are parsed when the first one is needed.
pub struct Catalog {
    en: &'static [&'static str],
    zh: &'static [&'static str],
    bundles: OnceLock<(Bundle, Bundle)>,
}

impl Catalog {
    pub const fn new(en: &'static [&'static str], zh: &'static [&'static str]) -> Self {
        Self { en, zh, bundles: OnceLock::new() }
    }

    pub fn text(&self, key: &str, arguments: Arguments) -> Text {
        self.render(key, None, arguments)
    }

    pub(crate) fn render(&self, key: &str, attribute: Option<&str>, arguments: Arguments) -> Text {
        let (en, zh) = self.bundles.get_or_init(|| (parse("en", self.en), parse("zh-CN", self.zh)));
        let render = |bundle, language| format(bundle, key, attribute, &fluent_arguments(arguments, language));
        Text::new(render(en, Language::En), render(zh, Language::Zh))
    }
}

pub enum Argument {
    Number(f64),
    Words(Text),
}

pub trait ToArgument {
    fn to_argument(&self) -> Argument;
}

macro_rules! arguments {
    ($($type:ty),+ => |$value:ident| $argument:expr) => {
        $(impl ToArgument for $type {
            fn to_argument(&self) -> Argument {
                let $value = self;
                $argument
            }
        })+
    };
}

arguments!(u16, u32, u64, usize, i32, i64 => |number| Argument::Number(*number as f64));
arguments!(str, String => |words| Argument::Words(Text::verbatim(words)));
arguments!(Path, PathBuf => |path| path.to_string_lossy().to_argument());
arguments!(std::io::Error, url::Url => |value| value.to_string().to_argument());
arguments!(Text => |text| Argument::Words(text.clone()));

fn parse(locale: &str, sources: &[&str]) -> Bundle {
    let mut bundle = Bundle::new_concurrent(locale.parse().into_iter().collect());
    // Bidirectional marks would show up in terminals and in copied paths.
    bundle.set_use_isolating(false);
    let resource = FluentResource::try_new(sources.join("\n")).unwrap_or_else(|(readable_part, _)| readable_part);
    bundle.add_resource_overriding(resource);
    bundle
}

fn fluent_arguments(arguments: Arguments<'_>, language: Language) -> FluentArgs<'_> {
    let mut fluent = FluentArgs::new();
    for (name, argument) in arguments {
        match argument {
            Argument::Number(number) => fluent.set(*name, *number),
            Argument::Words(text) => fluent.set(*name, text.get(language)),
        }
    }
    fluent
}

fn format(bundle: &Bundle, key: &str, attribute: Option<&str>, arguments: &FluentArgs) -> Box<str> {
    let pattern = bundle.get_message(key).and_then(|message| match attribute {
        Some(name) => message.get_attribute(name).map(|attribute| attribute.value()),
        None => message.value(),
    });
    debug_assert!(pattern.is_some(), "the catalog lacks {key} {attribute:?}");
    let Some(pattern) = pattern else { return key.into() };
    let mut errors = Vec::new();
    let rendered = bundle.format_pattern(pattern, Some(arguments), &mut errors);
    debug_assert!(errors.is_empty(), "{key}: {errors:?}");
    rendered.into()
}
