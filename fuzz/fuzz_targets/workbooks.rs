//! Workbooks. The input is the names and contents of the parts, with NULs between. It is zipped
//! here, since no change to an archive would pass its checksums.
#![no_main]

use std::io::{Cursor, Write};

use oddsmith::formats::{self, Reading};
use zip::write::SimpleFileOptions;

fn zipped(input: &[u8]) -> Option<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut parts = input.split(|&byte| byte == 0);
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    while let Some((name, content)) = parts.next().zip(parts.next()) {
        archive
            .start_file(str::from_utf8(name).ok()?, options)
            .ok()?;
        archive.write_all(content).ok()?;
    }
    archive.finish().ok().map(Cursor::into_inner)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some(bytes) = zipped(input) {
        _ = formats::read("a.xlsx", &bytes, &Reading::default(), &|_| Ok(None));
    }
});
