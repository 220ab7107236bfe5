//! Files that appear whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use oddsmith::{Error, Result};

/// Writes a file, which takes the place of any old one only when it is complete.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).map_err(|error| unwritable(path, &error))
}

/// Refuses a path whose folder does not exist.
pub fn check_folder(path: &Path) -> Result<()> {
    fs::metadata(folder(path)).map(drop).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot write {}: {error}", path.display()))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a draft beside the file, and renames it once it is complete.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link, and a pipe or a device is not replaced by a file.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    // Opened like any new file, since a temporary one would be readable by its owner alone.
    let mut draft =
        tempfile::Builder::new().prefix(".oddsmith").make_in(folder(&path), |draft| fs::File::create_new(draft))?;
    let file = draft.as_file_mut();
    old.into_iter().try_for_each(|old| file.set_permissions(old.permissions()))?;
    file.write_all(bytes)?;
    file.sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
