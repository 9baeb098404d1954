//! Writes a JSON object member by member. A graph has millions of strings, few of which need an
//! escape, and serde_json looks at each of their bytes and at those of each key.

use serde::Serialize;

pub(crate) struct JsonObject<'a> {
    out: &'a mut Vec<u8>,
    is_empty: bool,
}

impl JsonObject<'_> {
    /// Writes an object with the members that `members` adds.
    #[inline(always)]
    pub(crate) fn write(out: &mut Vec<u8>, members: impl FnOnce(&mut JsonObject<'_>)) {
        out.push(b'{');
        members(&mut JsonObject { out, is_empty: true });
        out.push(b'}');
    }

    /// `key` must need no escape.
    #[inline(always)]
    fn key(&mut self, key: &str) {
        if !std::mem::take(&mut self.is_empty) {
            self.out.push(b',');
        }
        self.out.push(b'"');
        self.out.extend_from_slice(key.as_bytes());
        self.out.extend_from_slice(b"\":");
    }

    #[inline(always)]
    pub(crate) fn value(&mut self, key: &str, value: &(impl Serialize + ?Sized)) {
        self.key(key);
        write_value(self.out, value);
    }

    #[inline(always)]
    pub(crate) fn string(&mut self, key: &str, text: &str) {
        self.key(key);
        write_string(self.out, text);
    }

    /// A member with no value is left out.
    #[inline(always)]
    pub(crate) fn optional_string(&mut self, key: &str, text: Option<&str>) {
        if let Some(text) = text {
            self.string(key, text);
        }
    }

    /// An empty list is left out.
    #[inline(always)]
    pub(crate) fn optional_list(&mut self, key: &str, items: &[impl Serialize]) {
        if !items.is_empty() {
            self.value(key, items);
        }
    }

    pub(crate) fn object(&mut self, key: &str, members: impl FnOnce(&mut JsonObject<'_>)) {
        self.key(key);
        Self::write(self.out, members);
    }

    pub(crate) fn objects<T>(
        &mut self,
        key: &str,
        items: &[T],
        members: impl Fn(&T, &mut JsonObject<'_>),
    ) {
        self.key(key);
        self.out.push(b'[');
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.out.push(b',');
            }
            Self::write(self.out, |object| members(item, object));
        }
        self.out.push(b']');
    }
}

fn write_value(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(out, value).expect("the reports' values have only strings for keys");
}

fn write_string(out: &mut Vec<u8>, text: &str) {
    // The fold does not stop early, so that it compiles to vector instructions.
    let needs_escape = |byte: u8| (byte < b' ') | (byte == b'"') | (byte == b'\\');
    if text.bytes().fold(false, |any, byte| any | needs_escape(byte)) {
        return write_value(out, text);
    }
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
}

#[cfg(test)]
mod tests {
    use super::JsonObject;

    #[test]
    fn each_character_is_written_as_serde_json_writes_it() {
        for character in '\0'..='\u{2100}' {
            let (text, mut json) = (format!("a{character}b"), Vec::new());
            JsonObject::write(&mut json, |object| object.string("k", &text));
            assert_eq!(json, serde_json::to_vec(&serde_json::json!({ "k": text })).unwrap());
        }
    }
}
