//! JSON that is looked into one level at a time. Parsed whole, a reply takes up to forty times its size.

use std::borrow::Cow;
use std::fmt;

use a2a_base::json;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::contract::MOST_BYTES_IN_PARTS;

const SLICE_BYTES: usize = 64 * 1024;

/// An object's members, in order.
pub struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Members<'a> {
    pub fn of(raw: &'a RawValue) -> Option<Self> {
        serde_json::from_str(raw.get()).ok()
    }

    /// The value under `name` or its camelCase twin. Null counts as absent.
    pub fn get(&self, name: &str) -> Option<&'a RawValue> {
        let present =
            |key: &str| self.0.iter().rfind(|member| member.0 == key).filter(|member| member.1.get() != "null");
        present(name).or_else(|| present(&json::camel_case(name))).map(|member| member.1)
    }

    pub fn take(&mut self, name: &str) -> Option<&'a RawValue> {
        let (value, twin) = (self.get(name), json::camel_case(name));
        self.0.retain(|(key, _)| key != name && *key != twin);
        value
    }

    /// A single value counts as a list of one.
    pub fn take_list(&mut self, name: &str) -> Vec<&'a RawValue> {
        self.take(name).map(|raw| serde_json::from_str(raw.get()).unwrap_or_else(|_| vec![raw])).unwrap_or_default()
    }

    /// Anything but a string is given as the JSON that it is.
    pub fn take_text(&mut self, name: &str) -> Option<Cow<'a, str>> {
        let json = self.take(name)?.get();
        match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(escaped) if escaped.contains('\\') => unescape(escaped).map(Cow::Owned),
            plain => Some(plain.unwrap_or(json).into()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that are cheap to parse.
    pub fn parsed(&self) -> json::Object {
        self.0.iter().filter_map(|(key, raw)| Some((key.clone(), parse_if_cheap(raw)?))).collect()
    }
}

pub fn parse_if_cheap(raw: &RawValue) -> Option<Value> {
    let json = Some(raw.get()).filter(|json| json.len() <= MOST_BYTES_IN_PARTS || json.starts_with('"'))?;
    serde_json::from_str(json).ok()
}

/// In slices, since the parser holds what it unescapes twice.
fn unescape(mut escaped: &str) -> Option<String> {
    let mut text = String::with_capacity(escaped.len());
    while !escaped.is_empty() {
        let is_outside_escape =
            |at: &usize| escaped.is_char_boundary(*at) && !escaped.as_bytes()[at - 6..*at].contains(&b'\\');
        let slice;
        (slice, escaped) =
            escaped.split_at((SLICE_BYTES..escaped.len()).find(is_outside_escape).unwrap_or(escaped.len()));
        text += &serde_json::from_str::<String>(&format!("\"{slice}\"")).ok()?;
    }
    Some(text)
}

/// The same members, in any order.
impl PartialEq for Members<'_> {
    fn eq(&self, other: &Self) -> bool {
        let is_in_other =
            |(key, raw): &(String, &RawValue)| other.0.iter().any(|it| it.0 == *key && it.1.get() == raw.get());
        self.0.len() == other.0.len() && self.0.iter().all(is_in_other)
    }
}

/// As JSON again.
impl fmt::Display for Members<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("{")?;
        for (index, (key, raw)) in self.0.iter().enumerate() {
            write!(formatter, "{}{}:{raw}", if index == 0 { "" } else { "," }, Value::from(key.as_str()))?;
        }
        formatter.write_str("}")
    }
}

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some(member) = members.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_string_is_whole_wherever_its_escapes_fall() {
        for before in 0..30 {
            let escaped = format!(r#"{}\ud83d\ude42\\n\"字字字\u0001 and more"#, "a".repeat(SLICE_BYTES - before));
            assert!(unescape(&escaped) == Some(serde_json::from_str(&format!("\"{escaped}\"")).unwrap()));
        }
    }
}
