//! Pictures and pages hold the right figures, stay well formed, and stay small.

use oddsmith::formats::{Model, Names};
use oddsmith::games::{BUNDLED, bundled};
use oddsmith::{ChainBuilder, ErrorKind, Hint, Options, Precision};
use oddsmith_ask::figures::{Extent, Figures};
use oddsmith_ask::{Job, Report, Request, Setup, Source, States, Subject, Versions};
use oddsmith_report::draw;

fn source(text: &str) -> Source {
    Source {
        name: String::new(),
        text: text.into(),
    }
}

fn game(text: &str) -> Subject {
    Subject::game(&source(text), &[]).unwrap()
}

/// The figures of the main picture, with nothing asked before.
fn figures(job: Job, options: &Options) -> oddsmith::Result<Figures> {
    Figures::of(
        job,
        &Setup::default(),
        &Report::default(),
        Extent::Main,
        options,
    )
}

fn picture(job: Job) -> String {
    draw::svg(&figures(job, &Options::default()).unwrap())
}

fn game_picture(text: &str) -> String {
    picture(Job::One(&game(text)))
}

/// The main picture and the page of a report.
fn illustrated(
    subject: &Subject,
    setup: &Setup,
    report: &Report,
    options: &Options,
) -> [String; 2] {
    let [main, all] = [Extent::Main, Extent::All]
        .map(|extent| Figures::of(Job::One(subject), setup, report, extent, options).unwrap());
    [draw::svg(&main), draw::html(report, &all, Hint::in_rust)]
}

/// The same of a game's summary.
fn drawn(text: &str, options: &Options) -> [String; 2] {
    let game = game(text);
    illustrated(
        &game,
        &Setup::default(),
        &Job::One(&game)
            .report(&Request::default(), options)
            .unwrap(),
        options,
    )
}

/// The texts of all elements with this tag. It fails unless `svg` is well formed.
fn texts(svg: &str, tag: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name(tag))
        .filter_map(|node| node.text().map(String::from))
        .collect()
}

/// The points of each polyline of this class.
fn polylines(svg: &str, class: &str) -> Vec<Vec<[f64; 2]>> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let lines = document
        .descendants()
        .filter(|node| node.attribute("class") == Some(class));
    let point = |point: &str| {
        <[&str; 2]>::from(point.split_once(',').unwrap()).map(|part| part.parse().unwrap())
    };
    lines
        .filter_map(|line| Some(line.attribute("points")?.split(' ').map(point).collect()))
        .collect()
}

#[track_caller]
fn assert_has(svg: &str, tag: &str, wanted: &[&str]) {
    let found = texts(svg, tag);
    wanted.iter().for_each(|text| {
        assert!(
            found.contains(&text.to_string()),
            "no {text:?} among {found:?}"
        )
    });
}

/// A chain in which each state goes to each of `next(state)` alike.
fn model(names: Vec<String>, next: impl Fn(usize) -> Vec<usize>) -> Subject {
    let mut builder = ChainBuilder::new(names.len());
    for state in 0..names.len() {
        next(state).into_iter().for_each(|to| builder.weight(to, 1));
        builder.end_row().unwrap();
    }
    Subject::chain(
        "",
        Model::new(builder.finish().unwrap(), Names::Listed(names)),
    )
}

#[test]
fn bundled_and_degenerate_games_draw_without_a_stray_number() {
    let degenerate = [
        "finish = 1\nroll = 'd1'",
        "finish = 5\nstart = 5\nroll = 'd2'",
        "finish = 5\nroll = [2]",
        "finish = 300\nroll = 'd6'\n[squares]\n7 = 'hold'\n9 = 'to 9'",
        "ring = 2\nroll = 'd2'",
        "ring = 61\nroll = 'd6'",
        "rows = 1",
        "rows = 60\nright = 1",
        "rows = 2\nslots = 2",
        "rows = 2\nslots = 500",
        "rows = 500\nslots = 3",
    ];
    for text in BUNDLED.iter().map(|game| game.1).chain(degenerate) {
        let [svg, page] = drawn(text, &Options::default());
        assert_eq!(texts(&svg, "desc").len(), 1);
        assert_eq!(page.matches("<desc>").count(), page.matches("<svg").count());
        for stray in ["NaN", "\"inf", ",inf", "width=\"-", "height=\"-"] {
            assert!(
                !svg.contains(stray) && !page.contains(stray),
                "{stray} in {text}"
            );
        }
    }
}

#[test]
fn a_square_tells_its_action_and_its_landings() {
    // Square 2 is landed on by a first roll of 2, or by a 1 and the jump.
    let svg = game_picture("finish = 4\nroll = 'd2'\novershoot = 'finish'\n[squares]\n1 = 'to 2'");
    let tips = [
        "Square 1\nAction: to 2\nExpected landings in a game: 0.5",
        "Square 2\nExpected landings in a game: 1",
    ];
    assert_has(&svg, "title", &tips);
}

#[test]
fn each_ladder_and_chute_is_an_arrow() {
    let svg = game_picture(bundled("chutes-and-ladders").unwrap());
    assert_eq!(
        ["ahead", "back"].map(|way| svg.matches(&format!("<circle class=\"{way}\"")).count()),
        [9, 10]
    );
}

#[test]
fn a_page_marks_the_percentiles_and_unfolds_fractions() {
    let [_, page] = drawn(bundled("chutes-and-ladders").unwrap(), &Options::default());
    for wanted in [
        "median 32 turns, 90% 72 turns, 99% 128 turns",
        "seat 1 of 2: 50.8%",
        "28: to 84",
    ] {
        assert!(page.contains(wanted), "{wanted}");
    }
    let [_, page] = drawn(bundled("hi-ho-cherry-o").unwrap(), &Options::default());
    assert!(page.contains("<summary>15.8019793</summary><code>494813746/31313403</code>"));
}

#[test]
fn a_page_for_several_players_ranks_the_squares_for_the_first() {
    let race = game("finish = 3\nroll = [1]\n[squares]\n1 = 'miss 2'");
    let setup = Setup {
        players: Some(2),
        start: Some(States::Numbered(vec![0, 1])),
        ..Setup::default()
    };
    let [_, page] = illustrated(&race, &setup, &Report::default(), &Options::default());
    assert!(page.contains("<desc>1: miss 2: −2"), "{page}");
}

#[test]
fn a_game_with_traps_says_how_many_finish() {
    let [svg, page] = drawn(bundled("goose").unwrap(), &Options::default());
    assert!(page.contains("Only 38.9% ever finish."));
    assert_has(&svg, "text", &["well", "hold"]);
}

#[test]
fn a_peg_board_shows_its_gaps_and_slots() {
    let svg = game_picture(bundled("poj1189").unwrap());
    assert_eq!(
        ["hollow", "solid"].map(|kind| svg.matches(&format!("class=\"{kind}\"")).count()),
        [2, 13]
    );
    assert_has(
        &svg,
        "title",
        &["Slot 2\nChance: 0.4375", "Slot 5\nChance: 0"],
    );
}

#[test]
fn a_small_chain_is_a_diagram_and_a_large_one_is_its_classes() {
    let walk = |last: usize| {
        let names = (0..=last).map(|state| state.to_string()).collect();
        model(names, |state| {
            if state == last {
                vec![]
            } else {
                vec![state.saturating_sub(1), state + 1]
            }
        })
    };
    assert_has(
        &picture(Job::One(&walk(2))),
        "desc",
        &["States and transitions. 0 to 0: 1/2; 0 to 1: 1/2; 1 to 0: 1/2; 1 to 2: 1/2 "],
    );
    assert_has(
        &picture(Job::One(&walk(30))),
        "text",
        &["1 transient of 30", "1 absorbing", "median"],
    );
}

#[test]
fn versions_share_a_chart() {
    let text = "rows = 2";
    let [a, b] = [text, "rows = 2\nright = 1"].map(game);
    let gist =
        "Chance of each slot. A: highest at slot 1, with 50%. B: highest at slot 2, with 100%. ";
    assert_has(&picture(Job::Compare([&a, &b], &[])), "desc", &[gist]);
    let sweep = Job::Sweep(Versions {
        source: &source(text),
        settings: &[],
        sweep: &"rows=1..11".parse().unwrap(),
    });
    assert_has(
        &picture(sweep),
        "text",
        &["rows=1", "rows=11", "6 of the 11 values, evenly spread."],
    );
}

#[test]
fn the_curves_of_versions_span_the_same_turns() {
    let [a, b] = [10, 400].map(|finish| game(&format!("finish = {finish}\nroll = 'd2'")));
    let svg = picture(Job::Compare([&a, &b], &[]));
    let [a, b] = ["line ink0", "line ink1"].map(|class| {
        let curve = &polylines(&svg, class)[0];
        [curve[0][0], curve[curve.len() - 1][0]]
    });
    assert_eq!(a, b);
}

#[test]
fn jumps_that_share_a_square_have_ends_apart_and_on_top() {
    let svg =
        game_picture("finish = 20\nroll = 'd2'\n[squares]\n2 = 'to 9'\n3 = 'to 9'\n9 = 'to 15'");
    let tips = Vec::from_iter(polylines(&svg, "ahead").iter().map(|head| head[1]));
    assert!(
        (tips[0][0] - tips[1][0]).hypot(tips[0][1] - tips[1][1]) > 18.0,
        "{tips:?}"
    );
    assert!(svg.rfind("<path class=\"line casing\"") < svg.find("<polyline class=\"ahead\""));
}

#[test]
fn a_peg_with_its_own_chance_is_marked() {
    let svg = game_picture("rows = 3\n[peg]\n'1,0' = 0.9");
    assert_has(&svg, "title", &["Row 1, peg 0\nChance of going right: 90%"]);
    assert_eq!(svg.matches("class=\"solid\"").count(), 5);
}

#[test]
fn names_stay_text() {
    let model = model(
        vec![
            "<script>&\"\u{0}\u{1b}\u{ffff}]]>".into(),
            "長".repeat(5000),
        ],
        |_| vec![1],
    );
    let report = Report {
        title: "</title><b>\u{7}".into(),
        ..Report::default()
    };
    let [svg, page] = illustrated(&model, &Setup::default(), &report, &Options::default());
    assert_has(&svg, "title", &["</title><b> "]);
    assert!(texts(&svg, "desc")[0].contains("<script>&\"   ]]>"));
    assert_eq!(
        [
            page.matches("<script>").count(),
            page.matches("<b>").count()
        ],
        [1, 0]
    );
}

#[test]
fn vast_games_give_small_pages() {
    for (text, remark) in [
        ("finish = 100000\nroll = 'd6'", "Each tile is 1000 squares"),
        ("rows = 5000", "All 5000 rows"),
    ] {
        let [_, page] = drawn(text, &Precision::Approximate.into());
        assert!(
            page.len() < 2_000_000 && page.contains(remark),
            "{text}: {} bytes",
            page.len()
        );
    }
}

#[test]
fn slow_figures_are_left_out_but_cancelling_is_an_error() {
    let race = game("finish = 50000\nroll = 'd20'");
    let draw = |options| figures(Job::One(&race), &options).map(|figures| draw::svg(&figures));
    assert!(
        draw(Options::default().work_limit(1.0))
            .unwrap()
            .contains("too slow: expected turns begun there")
    );
    assert_eq!(
        draw(Options::default().watched(|_, _| false))
            .unwrap_err()
            .kind(),
        ErrorKind::Cancelled
    );
}

#[cfg(feature = "png")]
#[test]
fn a_png_is_lettered() {
    let [one, other] = ["one", "other"].map(|name| {
        let board = game(&format!("name = '{name}'\nrows = 2"));
        draw::png(&figures(Job::One(&board), &Options::default()).unwrap()).unwrap()
    });
    assert!(one.starts_with(b"\x89PNG") && one != other);
}
