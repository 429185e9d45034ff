//! Parsed, JSON takes thirty times its size and more. So a large data part is never parsed, and arrives as a file.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::value::RawValue;
use serde_json::{Result, Value, json};

/// Parts lie at most this deep in a reply.
const DEEPEST: usize = 8;

/// Parses a reply, with a file part in place of each data part of over `limit` bytes.
pub fn parse(reply: &[u8], limit: usize) -> Result<Value> {
    if reply.len() <= limit {
        serde_json::from_slice(reply)
    } else {
        read(serde_json::from_slice(reply)?, "", limit, 0)
    }
}

/// `key` is the one that the value, or its list, stands under.
fn read(raw: &RawValue, key: &str, limit: usize, depth: usize) -> Result<Value> {
    let text = raw.get();
    if text.len() <= limit || depth > DEEPEST || !text.starts_with(['[', '{']) || key == "data" {
        return serde_json::from_str(text);
    }
    if text.starts_with('[') {
        let items: Vec<&RawValue> = serde_json::from_str(text)?;
        return items.into_iter().map(|item| read(item, key, limit, depth + 1)).collect();
    }
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
    if let Some(data) = members.get("data").filter(|data| key == "parts" && data.get().len() > limit) {
        let raw = BASE64_STANDARD.encode(data.get());
        let mut part = json!({"filename": "answer.json", "mediaType": "application/json"});
        part["raw"] = raw.into();
        return Ok(part);
    }
    members.into_iter().map(|(key, value)| read(value, &key, limit, depth + 1).map(|value| (key, value))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_data_part_becomes_a_file_and_it_keeps_its_bytes() {
        let large = r#"[ {"b": 1.50, "a": "甲"}, 2, 3, 4, 5, 6, 7, 8 ]"#;
        let reply = format!(
            r#"{{"result": {{"artifacts": [{{"parts": [{{"data": [1]}}, {{"data": {large}}}], "metadata": {{"data": {large}}}}}]}}}}"#
        );
        let artifact = parse(reply.as_bytes(), 30).unwrap()["result"]["artifacts"][0].take();

        assert_eq!(artifact["parts"][0], json!({"data": [1]}));
        assert_eq!(BASE64_STANDARD.decode(artifact["parts"][1]["raw"].as_str().unwrap()).unwrap(), large.as_bytes());
        assert_eq!(artifact["metadata"]["data"][0]["a"], "甲");
        assert_eq!(parse(reply.as_bytes(), usize::MAX).unwrap(), serde_json::from_str::<Value>(&reply).unwrap());
    }
}
