//! The encoding that a Python file declares (PEP 263). Nothing is guessed.

use encoding_rs::mem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Ascii,
    /// Not a `Web` encoding, because the web's `latin1` label means windows-1252.
    Latin1,
    Cp437,
    Cp850,
    Web(&'static encoding_rs::Encoding),
}

impl Encoding {
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Ascii => "ASCII",
            Self::Latin1 => "Latin-1",
            Self::Cp437 => "cp437",
            Self::Cp850 => "cp850",
            Self::Web(encoding) => encoding.name(),
        }
    }

    /// The text, or the bytes back if they are not in this encoding.
    pub fn decode(self, bytes: Vec<u8>) -> Result<String, Vec<u8>> {
        match self {
            Self::Ascii if !bytes.is_ascii() => Err(bytes),
            // This validation uses SIMD, which that of `String::from_utf8` does not.
            Self::Utf8 | Self::Ascii if encoding_rs::Encoding::utf8_valid_up_to(&bytes) == bytes.len() => {
                // SAFETY: the guard has validated all of `bytes`.
                Ok(unsafe { String::from_utf8_unchecked(bytes) })
            }
            Self::Utf8 | Self::Ascii => Err(bytes),
            Self::Latin1 => Ok(mem::decode_latin1(&bytes).into_owned()),
            Self::Cp437 => Ok(bytes.into_iter().map(|byte| char::from(oem_cp::Cp437(byte))).collect()),
            Self::Cp850 => Ok(bytes.into_iter().map(|byte| char::from(oem_cp::Cp850(byte))).collect()),
            Self::Web(encoding) => encoding
                .decode_without_bom_handling_and_without_replacement(&bytes)
                .map(|text| text.into_owned())
                .ok_or(bytes),
        }
    }

    /// `None` if the encoding lacks one of the characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Utf8 => Some(text.into()),
            Self::Ascii => text.is_ascii().then(|| text.into()),
            Self::Latin1 => mem::is_str_latin1(text).then(|| mem::encode_latin1_lossy(text).into_owned()),
            Self::Cp437 => encode_code_page::<oem_cp::Cp437>(text),
            Self::Cp850 => encode_code_page::<oem_cp::Cp850>(text),
            Self::Web(encoding) => {
                let (bytes, _, lossy) = encoding.encode(text);
                (!lossy).then(|| bytes.into_owned())
            }
        }
    }
}

fn encode_code_page<T: TryFrom<char> + Into<u8>>(text: &str) -> Option<Vec<u8>> {
    text.chars().map(|character| T::try_from(character).ok().map(Into::into)).collect()
}

/// The codec name in a `# coding: name` comment on the first two lines.
pub fn find_declared_codec(bytes: &[u8]) -> Option<&str> {
    let mut rest = bytes;
    for _ in 0..2 {
        let end = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let line = rest[..end].trim_ascii_start();
        if !line.is_empty() && line[0] != b'#' {
            return None;
        }
        if let Some(name) = memchr::memmem::find_iter(line, b"coding")
            .find_map(|offset| parse_codec_name(&line[offset + 6..]))
        {
            return Some(name);
        }
        rest = rest[end..].strip_prefix(b"\r\n").or(rest.get(end + 1..))?;
    }
    None
}

fn parse_codec_name(after_coding: &[u8]) -> Option<&str> {
    let [b':' | b'=', rest @ ..] = after_coding else { return None };
    let rest = rest.trim_ascii_start();
    let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte)).count();
    str::from_utf8(&rest[..length]).ok().filter(|name| !name.is_empty())
}
