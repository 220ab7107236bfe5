//! What `--plot`, `--report` and `export --output` do to the file system.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::tempdir;

fn oddsmith(folder: &Path, line: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_oddsmith"))
        .current_dir(folder)
        .args(line.split(' '))
        .output()
        .unwrap()
}

fn count_files(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn each_command_writes_its_files_and_still_answers() {
    let commands = [
        "race poj1644",
        "pegs poj1189",
        "chain c.csv",
        "compare poj1189 --set right=1/3",
        "sweep poj1644 roll=d2..4",
    ];
    for command in commands {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("c.csv"), "a,a,0.5\na,b,0.5\n").unwrap();
        let drawn = oddsmith(
            folder.path(),
            &format!("{command} --plot p.PNG --report r.html"),
        );
        assert!(drawn.status.success(), "{drawn:?}");
        assert_eq!(drawn.stdout, oddsmith(folder.path(), command).stdout);
        assert!(
            fs::read(folder.path().join("p.PNG"))
                .unwrap()
                .starts_with(b"\x89PNG")
        );
        assert!(
            fs::read(folder.path().join("r.html"))
                .unwrap()
                .ends_with(b"</html>\n")
        );
        assert_eq!(count_files(folder.path()), 3);
    }
}

#[test]
fn a_failure_leaves_the_old_file_and_no_other() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("old.svg"), "old").unwrap();
    for (line, status, message) in [
        (
            "race no-such-game --plot p.jpg",
            2,
            "must end in .svg or .png",
        ),
        ("race goose --report old.svg", 2, "must end in .html"),
        (
            "race goose --plot old.svg --report missing/r.html",
            1,
            "cannot write missing/r.html",
        ),
        (
            "race monopoly --mean --plot old.svg",
            1,
            "a ring has no finish",
        ),
    ] {
        let refusal = oddsmith(folder.path(), line);
        assert_eq!(refusal.status.code(), Some(status), "{line}");
        assert!(
            String::from_utf8_lossy(&refusal.stderr).contains(message),
            "{refusal:?}"
        );
        assert_eq!(fs::read(folder.path().join("old.svg")).unwrap(), b"old");
        assert_eq!(count_files(folder.path()), 1);
    }
}

#[cfg(unix)]
#[test]
fn files_are_replaced_together_or_not_at_all() {
    let folder = tempdir().unwrap();
    let old = ["p.svg", "r.html", "game.tra"].map(|name| folder.path().join(name));
    old.iter().for_each(|path| fs::write(path, "old").unwrap());
    fs::create_dir(folder.path().join("game.lab")).unwrap();
    // The limit is in blocks of 512 bytes. The picture fits, and the page does not.
    for (script, message) in [
        (
            "ulimit -f 24; exec \"$0\" pegs poj1189 --plot p.svg --report r.html",
            "r.html",
        ),
        ("exec \"$0\" export goose --output game.tra", "game.lab"),
    ] {
        let words = ["-c", script, env!("CARGO_BIN_EXE_oddsmith")];
        let refusal = Command::new("sh")
            .current_dir(&folder)
            .args(words)
            .output()
            .unwrap();
        assert_eq!(refusal.status.code(), Some(1), "{refusal:?}");
        assert!(
            String::from_utf8_lossy(&refusal.stderr).contains(&format!("cannot write {message}")),
            "{refusal:?}"
        );
        old.iter()
            .for_each(|path| assert_eq!(fs::read(path).unwrap(), b"old"));
        assert_eq!(count_files(folder.path()), 4);
    }
}

#[cfg(unix)]
#[test]
fn permissions_are_ordinary_and_links_are_followed() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let mode = |name: &str| fs::metadata(path(name)).unwrap().permissions().mode() & 0o777;
    ["ordinary", "private"]
        .into_iter()
        .for_each(|name| fs::write(path(name), "").unwrap());
    fs::set_permissions(path("private"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("private", path("link.svg")).unwrap();
    oddsmith(
        folder.path(),
        "pegs poj1189 --plot link.svg --report new.html",
    );
    assert_eq!(
        [mode("new.html"), mode("private")],
        [mode("ordinary"), 0o600]
    );
    assert!(fs::read(path("private")).unwrap().starts_with(b"<svg"));
}

#[test]
fn the_picture_in_the_docs_is_current() {
    let folder = tempdir().unwrap();
    oddsmith(folder.path(), "race chutes-and-ladders --plot board.svg");
    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/chutes-and-ladders.svg");
    let [drawn, kept] =
        [folder.path().join("board.svg"), kept].map(|path| fs::read_to_string(path).unwrap());
    assert!(
        drawn.lines().eq(kept.lines()),
        "redraw it with the command in docs/pictures.md"
    );
}
