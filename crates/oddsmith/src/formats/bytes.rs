//! From a file's bytes to its text.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::MultiGzDecoder;

use super::text::Text;
use crate::{Error, Result, limits};

/// The text of `bytes`: UTF-8, or UTF-16 after a byte-order mark. Other bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Decodes `bytes`, refusing a binary file.
pub fn to_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let text = decode(bytes);
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return Err(Error::input("the file is not text")
            .help("save it as UTF-8 text, or as an xlsx workbook"));
    }
    Ok(text)
}

/// Runs `read` on the text of a file that may be gzipped, and names the file in any error.
pub fn with_text<T>(name: &str, bytes: &[u8], read: impl FnOnce(Text) -> Result<T>) -> Result<T> {
    unpack(bytes)
        .and_then(|bytes| read(Text(&to_text(&bytes)?)))
        .map_err(|error| error.in_file(name))
}

/// The bytes themselves, or what they hold if they are gzipped or tarred.
pub fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    limits::check(bytes.len() as u64, limits::FILE_BYTES, "bytes in a file")?;
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return untar(bytes.into());
    }
    let mut unpacked = Vec::new();
    let limit = unpacked_limit(bytes);
    let size = MultiGzDecoder::new(bytes)
        .take(limit + 1)
        .read_to_end(&mut unpacked);
    check_unpacked(
        size.map_err(|cause| damaged("gzip file", cause))? as u64,
        limit,
    )?;
    untar(unpacked.into())
}

/// The only file in a tar archive, as Storm packs its exports. Other bytes stay as they are.
fn untar(bytes: Cow<'_, [u8]>) -> Result<Cow<'_, [u8]>> {
    if !matches!(bytes.get(257..265), Some(b"ustar\x0000" | b"ustar  \0")) {
        return Ok(bytes);
    }
    let unreadable = |cause| damaged("tar archive", cause);
    let mut files = Vec::new();
    for entry in tar::Archive::new(&*bytes).entries().map_err(unreadable)? {
        let mut entry = entry.map_err(unreadable)?;
        let path = entry.path_bytes();
        match path.rsplit(|&byte| byte == b'/').next() {
            Some(b"index.json") => return Err(umb()),
            // macOS adds hidden files.
            Some([b'.', ..]) => {}
            _ if entry.header().entry_type().is_file() => {
                let mut content = Vec::new();
                entry.read_to_end(&mut content).map_err(unreadable)?;
                files.push(content);
            }
            _ => {}
        }
    }
    match <[_; 1]>::try_from(files) {
        Ok([only]) => Ok(only.into()),
        Err(files) => Err(Error::input(format!(
            "the tar archive holds {} files, not one",
            files.len()
        ))
        .help("unpack it, and give the chain's file")),
    }
}

pub fn umb() -> Error {
    Error::unsupported("UMB, the binary format of PRISM and Storm, is not read")
        .help("export the model as .tra or .pexp from PRISM, or as .drn from Storm")
}

/// Splits a path at its last dot before any `.gz`. The extension comes in lower case.
pub fn stem_and_extension(path: &str) -> (&str, String) {
    let path = path.strip_suffix(".gz").unwrap_or(path);
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains(['/', '\\']) => {
            (stem, extension.to_ascii_lowercase())
        }
        _ => (path, String::new()),
    }
}

/// The most that `packed` may grow to. Only a bomb is both large and shrunk a hundredfold, and
/// stopping one early saves filling all of [`limits::FILE_BYTES`] first.
pub fn unpacked_limit(packed: &[u8]) -> u64 {
    (100 * packed.len() as u64).clamp(limits::FILE_BYTES / 8, limits::FILE_BYTES)
}

pub fn check_unpacked(size: u64, limit: u64) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    Err(Error::limit(format!(
        "the file unpacks to more than the limit of {limit} bytes"
    ))
    .help(format!(
        "as plain text, a chain may have up to {} bytes",
        limits::FILE_BYTES
    )))
}

pub fn damaged(what: &str, cause: impl std::fmt::Display) -> Error {
    Error::input(format!(
        "the {what} is damaged or cut off: {}",
        crate::excerpt(&cause.to_string())
    ))
}
