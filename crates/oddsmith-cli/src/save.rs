//! Files that appear whole and together, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use oddsmith::{Error, Result};
use tempfile::TempPath;

use crate::signals::Hold;

/// The bytes written between looks for a signal.
const CHUNK: usize = 1 << 22;

/// Writes files, which take the places of any old ones only when all are complete.
pub fn save(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    // A pipe or a device is not replaced by a file. It may block, so no signal waits for it.
    let (streams, files): (Vec<_>, Vec<_>) = files
        .iter()
        .partition(|(path, _)| fs::metadata(path).is_ok_and(|old| !old.is_file()));
    for (path, bytes) in streams {
        match fs::write(path, bytes) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            outcome => outcome.map_err(unwritable(path))?,
        }
    }
    if files.is_empty() {
        Ok(())
    } else {
        replace(files)
    }
}

/// Refuses a path whose folder does not exist, so that a slip does not cost a long computation.
pub fn check_folder(path: &Path) -> Result<()> {
    fs::metadata(folder(path))
        .map(drop)
        .map_err(unwritable(path))
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::input(format!("cannot write {}: {error}", path.display()))
}

fn folder(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Writes all drafts, and then renames them. A failure or a signal before that deletes them.
fn replace<'a>(files: impl IntoIterator<Item = &'a (PathBuf, Vec<u8>)>) -> Result<()> {
    // Made before the drafts, so dropped after them.
    let hold = Hold::new();
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        // A link stays a link.
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.clone());
        drafts.push((draft(&real, bytes, &hold).map_err(unwritable(path))?, real));
    }
    drafts.into_iter().try_for_each(|(draft, path)| {
        draft
            .persist(&path)
            .map_err(|fault| unwritable(&path)(fault.error))
    })
}

/// A hidden file beside `path` that holds `bytes`.
fn draft(path: &Path, bytes: &[u8], hold: &Hold) -> io::Result<TempPath> {
    // Opened like any new file, since a temporary one would be readable by its owner alone.
    let draft = tempfile::Builder::new()
        .prefix(".oddsmith")
        .make_in(folder(path), |draft| File::create_new(draft))?;
    let (mut file, draft) = draft.into_parts();
    if let Ok(old) = fs::metadata(path) {
        file.set_permissions(old.permissions())?;
    }
    bytes
        .chunks(CHUNK)
        .try_for_each(|chunk| hold.check().and_then(|()| file.write_all(chunk)))?;
    file.sync_all()?;
    hold.check().map(|()| draft)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    use super::*;

    /// Replaces the files `a` and `b`, with a signal just before the draft `$WHEN`, or else `after`
    /// both.
    #[test]
    #[ignore = "it is the child process of the test below"]
    fn signalled() {
        let [Ok(signal), Ok(when)] = ["ODDSMITH_SIGNAL", "WHEN"].map(std::env::var) else {
            return;
        };
        let raise_at = |moment: &str| {
            (moment == when).then(|| signal_hook::low_level::raise(signal.parse().unwrap()))
        };
        let files = ["a", "b"].map(|name| (PathBuf::from(name), b"new".to_vec()));
        replace(
            files
                .iter()
                .inspect(|(path, _)| _ = raise_at(path.to_str().unwrap())),
        )
        .unwrap();
        raise_at("after");
    }

    #[test]
    fn a_signal_leaves_whole_files_of_one_age_and_no_draft() {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            for (disposition, when, ending, contents) in [
                ("--default-signal", "b", Some(signal), "old"),
                ("--default-signal", "after", Some(signal), "new"),
                ("--ignore-signal", "b", None, "new"),
            ] {
                let folder = tempfile::tempdir().unwrap();
                ["a", "b"]
                    .into_iter()
                    .for_each(|name| fs::write(folder.path().join(name), "old").unwrap());
                let mut child = Command::new("env");
                child
                    .arg(disposition)
                    .arg(std::env::current_exe().unwrap())
                    .args(["--ignored", "signalled"]);
                child
                    .env("ODDSMITH_SIGNAL", signal.to_string())
                    .env("WHEN", when)
                    .current_dir(&folder);
                assert_eq!(
                    child.output().unwrap().status.signal(),
                    ending,
                    "{signal} {disposition} {when}"
                );
                let left = fs::read_dir(&folder)
                    .unwrap()
                    .map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
                assert_eq!(
                    Vec::from_iter(left),
                    [contents; 2],
                    "{signal} {disposition} {when}"
                );
            }
        }
    }
}
