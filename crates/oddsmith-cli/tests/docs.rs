//! Runs the examples in the README and under docs/.
//!
//! A block whose first line is `# NAME` is saved as that file, without that line. In a `console`
//! block, each command must succeed and print the lines under it, in order; `…` stands for others.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

fn run_page(page: &Path) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let text = std::fs::read_to_string(page).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_oddsmith")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut commands = 0;
    for (language, body) in text
        .split("```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap())
    {
        if let ("toml" | "text" | "python", Some((name, contents))) = (
            language,
            body.strip_prefix("# ").and_then(|b| b.split_once('\n')),
        ) {
            std::fs::write(folder.path().join(name), contents).unwrap();
        }
        for example in format!("\n{body}")
            .split("\n$ ")
            .skip(1)
            .filter(|_| language == "console")
        {
            let mut lines = example.lines();
            let command = lines.next().unwrap();
            let done = Command::new("sh")
                .args(["-c", command])
                .env("PATH", &path)
                .current_dir(&folder)
                .output()
                .unwrap();
            assert!(
                done.status.success(),
                "{command}: {}",
                String::from_utf8_lossy(&done.stderr)
            );
            let output = String::from_utf8(done.stdout).unwrap();
            let mut printed = output.lines();
            for line in lines.filter(|&line| line != "…") {
                assert!(
                    printed.any(|other| other == line),
                    "{}: `{command}` lacks\n{line}\nin\n{output}",
                    page.display()
                );
            }
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_examples_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let commands: usize = pages
        .filter(|page| page.extension().is_some_and(|end| end == "md"))
        .map(|page| run_page(&page))
        .sum();
    assert!(commands > 20, "only {commands} examples were found");
}
