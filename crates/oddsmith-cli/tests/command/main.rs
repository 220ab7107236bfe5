//! The command's promises to scripts: exit statuses, streams and formats.

mod answers;
mod memory;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
    command
        .args(line.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn run(line: &str, input: impl AsRef<[u8]>) -> Output {
    let mut child = command(line).spawn().unwrap();
    // A command that is refused early does not read its input.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    child.wait_with_output().unwrap()
}

fn answer(line: &str, input: impl AsRef<[u8]>) -> String {
    let done = run(line, input);
    assert!(
        done.status.success(),
        "{line}: {}",
        String::from_utf8_lossy(&done.stderr)
    );
    String::from_utf8(done.stdout).unwrap()
}

fn json(line: &str, input: &str) -> Value {
    serde_json::from_str(&answer(&format!("{line} --json"), input)).unwrap()
}

#[test]
fn numbers_have_three_shapes() {
    let goose = json("race goose --mean --reach --quantile 0.5 --approx", "");
    assert_eq!(
        (&goose["mean"], &goose["quantile"]),
        (&json!({"value": null, "exact": "inf"}), &Value::Null)
    );
    let [low, high] = ["low", "high"].map(|end| {
        goose["reach"][end]
            .as_str()
            .unwrap()
            .parse::<f64>()
            .unwrap()
    });
    assert!(0.388_771_538_45 < low && low <= high && high < 0.388_771_538_55);
    assert_eq!(
        json("pegs poj1189", "")["slots"][2],
        json!({"value": 0.4375, "exact": "7/16"})
    );
}

#[test]
fn every_bundled_game_has_a_summary_in_each_format() {
    for line in answer("examples", "").lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        let line = words[1..3].join(" ");
        let title = words[3..].join(" ");
        assert!(answer(&line, "").starts_with(&title));
        assert_eq!(json(&line, "")["name"], title);
        assert!(answer(&format!("{line} --csv"), "").lines().count() > 2);
        assert_eq!(
            answer(
                &format!("{} -", words[1]),
                answer(&format!("examples {}", words[2]), "")
            ),
            answer(&line, "")
        );
    }
}

#[test]
fn a_refusal_has_status_1_and_prints_no_answer() {
    let done = run("judge poj1644", "2\n1 1\n0\n1 1\n+5\n");
    assert_eq!((done.status.code(), &done.stdout[..]), (Some(1), &b""[..]));
    assert!(
        String::from_utf8(done.stderr)
            .unwrap()
            .contains("--> standard input:5:1")
    );
    for line in [
        "race no/such.toml",
        "race gose",
        "race monopoly --mean",
        "pegs goose",
        "race goose --start 99",
    ] {
        assert_eq!(run(line, "").status.code(), Some(1), "{line}");
    }
    for line in [
        "race",
        "race goose --within -1",
        "race goose --exact --approx",
        "race goose --players 0",
    ] {
        assert_eq!(run(line, "").status.code(), Some(2), "{line}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let races = ["--exact", "--json", "--csv"]
        .map(|format| format!("race chutes-and-ladders --distribution 900 {format}"));
    let export =
        cfg!(unix).then(|| "export poj1644 --set finish=20000 --output /dev/stdout".into());
    for line in races.into_iter().chain(export) {
        let mut child = command(&line).spawn().unwrap();
        drop(child.stdout.take());
        let done = child.wait_with_output().unwrap();
        assert_eq!((done.status.code(), &done.stderr[..]), (Some(0), &b""[..]));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let done = command("race goose --mean")
        .stdout(std::fs::File::create("/dev/full").unwrap())
        .output()
        .unwrap();
    assert_eq!(done.status.code(), Some(1));
    assert!(
        String::from_utf8(done.stderr)
            .unwrap()
            .contains("cannot write")
    );
}

#[test]
fn a_game_saved_as_utf_16_reads_the_same() {
    let saved: Vec<u8> = "\u{feff}Finish = 6\r\nroll = \"D6\"\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert!(answer("race - --mean", saved).ends_with("Mean turns  6\n"));
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let table = answer(
        "chain - --long-run --csv",
        "from,to,probability\n=1+1,b,1\nb,=1+1,1\n",
    );
    assert!(table.contains("long_run,'=1+1,0.5,1,2,,"), "{table}");
}

#[test]
fn an_exported_game_has_the_same_answers() {
    let folder = tempfile::tempdir().unwrap();
    for extension in ["csv", "tra", "drn"] {
        let path = folder
            .path()
            .join("game")
            .with_extension(extension)
            .display()
            .to_string();
        answer(
            &format!("export hi-ho-cherry-o --exact --output {path}"),
            "",
        );
        assert_eq!(
            json(&format!("chain {path} --mean"), "")["mean"]["exact"],
            "494813746/31313403"
        );
        answer(&format!("export plinko-16 --output {path}"), "");
        assert_eq!(
            json(&format!("chain {path} --reward"), "")["reward"]["exact"],
            "162163/163840"
        );
    }
}

#[test]
fn several_starts_are_each_answered_for() {
    let drn = "@type: DTMC\n@nr_states\n3\n@model\nstate 0 init\naction 0\n1 : 1\nstate 1 init\naction 0\n2 : 1\nstate 2\naction 0\n2 : 1\n";
    let answers = json("chain - --mean", drn);
    assert_eq!(
        [0, 1].map(|start| answers["starts"][start]["mean"]["exact"].clone()),
        ["2", "1"]
    );
    assert!(answers.get("mean").is_none());
}

#[test]
fn what_if_finds_the_published_changes() {
    assert_eq!(
        json("sweep chutes-and-ladders roll=d2..20", "")["lowest"],
        json!(["d15"])
    );
    let rounded = |number: &Value| format!("{:.4}", number["value"].as_f64().unwrap());
    let compared =
        &json("compare chutes-and-ladders --set squares.27=+2 --mean", "")["comparison"][0];
    assert_eq!(
        [&compared["b"], &compared["difference"]].map(rounded),
        ["40.2021", "0.9770"]
    );
    let ranked = json("worth chutes-and-ladders --set squares.29=-2", "");
    let added = ranked["worth"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["square"] == 29)
        .unwrap();
    assert_eq!(
        [&ranked["mean"], &added["mean_without"]].map(rounded),
        ["38.0451", "39.2251"]
    );
}

#[test]
fn a_matrix_starts_on_its_first_row() {
    assert_eq!(
        json("chain - --mean", "state,b,a\na,0.25,0.75\nb,1,0\n")["mean"]["exact"],
        "4"
    );
}

#[test]
fn an_export_is_not_mixed_with_an_older_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.tra").display().to_string();
    answer(&format!("export plinko-16 --output {path}"), "");
    let done = run(&format!("export goose --output {path}"), "");
    assert!(
        String::from_utf8(done.stderr)
            .unwrap()
            .contains("game.srew would be read")
    );
    assert_eq!(
        json(&format!("chain {path} --reward"), "")["reward"]["exact"],
        "162163/163840"
    );
}

#[test]
fn a_sweep_keeps_its_minus_sign() {
    let swept = json("sweep poj1644 squares.4=-3..-1", "");
    assert_eq!(
        [0, 1, 2].map(|row| swept["sweep"][row]["setting"].clone()),
        ["-1", "-2", "-3"]
    );
    assert_eq!(
        run("sweep poj1644 squares.4=-1..3", "").status.code(),
        Some(2)
    );
}

#[test]
fn a_drawing_is_known_behind_a_comment() {
    let folder = tempfile::tempdir().unwrap();
    let drawing = "# two rows\n*\n* *\n";
    let path = folder.path().join("board.txt");
    std::fs::write(&path, drawing).unwrap();
    let exported = answer(&format!("export {}", path.display()), "");
    assert!(
        exported.contains(r#""row 1 peg 1","slot 2",1/2"#),
        "{exported}"
    );
    assert!(
        String::from_utf8(run("race -", drawing).stderr)
            .unwrap()
            .contains("this is a peg board")
    );
}

#[test]
fn export_tells_a_game_from_a_chain_by_its_content() {
    // Each ends with chance 1/2 at every step.
    for input in [
        "# a coin\nfinish = 1\nroll = [0, 1]\n",
        "a,a,1/2\na,b,1/2\n",
        ".5 .5\n0 1\n",
        "2 3\n0 0 0.5\n0 1 0.5\n1 1 1\n",
    ] {
        assert_eq!(
            json("chain - --mean", &answer("export - --format drn", input))["mean"]["exact"],
            "2",
            "{input}"
        );
    }
}

#[test]
fn a_flag_that_would_have_no_effect_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.tra"), "2 1\n0 1 1\n").unwrap();
    for (line, message) in [
        ("chain m.tra --layout edges", "this file is no table"),
        ("export m.tra --per roll", "this is a chain"),
        ("export poj1644 --players 2 --per roll", "in turns only"),
        (
            "export poj1644 --format prism --output n.lab",
            "one of the model's side files",
        ),
        ("simulate poj1644 --show --per roll", "in turns only"),
        ("simulate poj1189 --rounds 3", "not played in rounds"),
    ] {
        let done = command(line).current_dir(&folder).output().unwrap();
        assert_eq!(done.status.code(), Some(1), "{line}");
        assert!(
            String::from_utf8_lossy(&done.stderr).contains(message),
            "{done:?}"
        );
    }
    let done = run("chain - --long-run --target a", "a,b,1\nb,a,1\n");
    assert!(
        String::from_utf8_lossy(&done.stderr).contains("do not depend on the target"),
        "{done:?}"
    );
}

#[test]
fn rows_name_their_figures_by_key() {
    let figures = |line: &str, table: &str| {
        Vec::from_iter(
            json(line, "")[table]
                .as_array()
                .unwrap()
                .iter()
                .map(|row| row["figure"].clone()),
        )
    };
    // Only B can get stuck, so the rounds of the two have different labels.
    let stuck = "compare poj1644 --set squares.2=hold";
    assert_eq!(
        figures(&format!("{stuck} --reach --wins"), "comparison"),
        ["reach", "wins.1", "wins.2", "draw", "rounds"]
    );
    assert!(figures(stuck, "comparison").contains(&json!("seats.2.wins.1")));
    assert!(answer(&format!("{stuck} --reach --csv"), "").contains("a,reach,1,"));
    assert_eq!(
        figures("simulate poj1644 --players 2 --games 9", "simulation"),
        ["rounds", "wins.1", "wins.2", "draw"]
    );
    assert_eq!(json("sweep poj1644 roll=d2..3", "")["ranked_by"], "mean");
}

#[test]
fn a_sure_game_is_compared_as_sure() {
    let compared = json("compare poj1644 --set squares.2=hold", "");
    let row = |key| {
        compared["comparison"]
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["figure"] == key)
            .unwrap()
    };
    assert_eq!(row("reach")["a"]["exact"], "1");
    assert_eq!(row("mean_if_reached")["a"], row("mean")["a"]);
    assert_eq!(row("variance")["b"]["exact"], "inf");
}

#[test]
fn a_sweep_keeps_the_drops_that_were_asked_for() {
    assert_eq!(
        json("sweep price-is-right right=0.5|0.6 --drops", "")["sweep"][0]["drops"][4]["exact"],
        "654825/256"
    );
}
