//! The bundled games against figures from print, and from an independent program.

use oddsmith::games::pegs::Board;
use oddsmith::games::race::{Per, Race};
use oddsmith::games::{bundled, judge::Bet};
use oddsmith::{Number, Options, Rounding};

use crate::{exactly, number};

fn race(name: &str, settings: &[&str]) -> Race {
    Race::parse_with(
        bundled(name).unwrap(),
        &Vec::from_iter(settings.iter().map(|&setting| setting.into())),
    )
    .unwrap()
}

fn mean(race: &Race) -> Number {
    race.course(&[0], Per::Turn, &exactly())
        .unwrap()
        .odds()
        .mean()
        .unwrap()
}

/// All that `got` may be rounds to `figure`.
#[track_caller]
fn assert_rounds_to(got: &Number, figure: &str) {
    let places = figure.split_once('.').unwrap().1.len();
    let (low, high) = got.bounds().unwrap();
    let allowed = number(&format!("0.5e-{places}"));
    assert!(
        [low, high]
            .iter()
            .all(|&end| (end - &number(figure)).abs() <= allowed),
        "{} is not {figure}",
        got.to_decimal(15)
    );
}

#[test]
fn the_founding_problems() {
    assert_eq!(
        Board::parse(bundled("poj1189").unwrap())
            .unwrap()
            .slots(&exactly())
            .unwrap()[2]
            .to_string(),
        "7/16"
    );
    let chance = race("poj1644", &[])
        .course(&[0], Per::Turn, &exactly())
        .unwrap()
        .odds()
        .within(20)
        .unwrap();
    assert_eq!(
        (chance.to_string().as_str(), Bet::on(&chance)),
        ("117363/131072", Some(Bet::For))
    );
}

#[test]
fn chutes_and_ladders() {
    let game = race("chutes-and-ladders", &[]);
    let course = game.course(&[0], Per::Turn, &exactly()).unwrap();
    let odds = course.odds();
    // Althoen, King and Schilling, 1993.
    assert_eq!(
        odds.mean().unwrap().to_string(),
        "225837582538403273407117496273279920181931269186581786048583/\
         5757472998140039232950575874628786131130999406013041613400"
    );
    assert_rounds_to(&odds.variance().unwrap(), "636.30");
    assert_eq!(
        odds.quantiles(&["0.5", "0.9"].map(number)).unwrap(),
        [Some(32), Some(72)]
    );
    let shortest = odds.shortest().unwrap().unwrap();
    assert_eq!(
        (shortest.turns(), shortest.chance.to_string().as_str()),
        (7, "47/31104")
    );
    assert_eq!(
        odds.visits().unwrap().into_iter().sum::<Number>(),
        odds.mean().unwrap()
    );
    assert_rounds_to(&game.seats(&[0; 2], &exactly()).unwrap().wins[0], "0.5079");
    let three = game.seats(&[0; 3], &Options::default()).unwrap().wins;
    three
        .iter()
        .zip(["0.34298851", "0.33323057", "0.32378092"])
        .for_each(|(got, figure)| assert_rounds_to(got, figure));
}

#[test]
fn changes_to_chutes_and_ladders() {
    assert_rounds_to(
        &mean(&race("chutes-and-ladders", &["squares.27=to 29"])),
        "40.2021",
    );
    assert_rounds_to(
        &mean(&race("chutes-and-ladders", &["squares.29=to 27"])),
        "38.0451",
    );
    // Cheteyan, Hengeveld and Jones.
    let means = (2..=40).map(|sides| {
        (
            mean(&race("chutes-and-ladders", &[&format!("roll=d{sides}")])),
            sides,
        )
    });
    let (quickest, sides) = means
        .min_by(|a, b| a.0.to_f64().total_cmp(&b.0.to_f64()))
        .unwrap();
    assert_eq!(
        (
            quickest
                .exact()
                .unwrap()
                .to_places(2, Rounding::Nearest)
                .to_string()
                .as_str(),
            sides
        ),
        ("25.81", 15)
    );
}

#[test]
fn hi_ho_cherry_o() {
    assert_eq!(
        mean(&race("hi-ho-cherry-o", &[])).to_string(),
        "494813746/31313403"
    );
}

#[test]
fn goose() {
    let game = race("goose", &[]);
    assert_rounds_to(
        &game
            .course(&[0], Per::Turn, &exactly())
            .unwrap()
            .odds()
            .reach()
            .unwrap(),
        "0.3887715385",
    );
    let seats = game.seats(&[0; 2], &Options::default()).unwrap();
    for (got, figure) in [
        (&seats.wins[0], "0.39362513739376"),
        (&seats.wins[1], "0.37998531207889"),
        (&seats.draw, "0.22638955052735"),
    ] {
        let (low, high) = got.bounds().unwrap();
        assert!(
            low - &number("1e-14") <= number(figure) && number(figure) <= high + &number("1e-14")
        );
        assert!(high - low < number("1e-9"));
    }
}

#[test]
fn monopoly() {
    let shares = |settings: &[&str]| {
        let game = race("monopoly", settings);
        let course = game.course(&[0], Per::Roll, &exactly()).unwrap();
        let shares = course.odds().long_run().unwrap();
        (
            course.by_square(&shares),
            course.kept_by_square(&shares).swap_remove(10),
        )
    };
    // Truman Collins.
    let (short, in_jail) = shares(&[]);
    for (square, figure) in [
        (24, "0.031858"),
        (0, "0.030961"),
        (19, "0.030852"),
        (25, "0.030659"),
        (5, "0.029631"),
        (10, "0.062195"),
    ] {
        assert_rounds_to(&short[square], figure);
    }
    assert_rounds_to(&in_jail, "0.039500");
    let (long, in_jail) = shares(&["actions.arrest=to jail, wait for a double up to 3 tries"]);
    assert_rounds_to(&long[24], "0.029955");
    assert_rounds_to(&in_jail, "0.093855");
}

#[test]
fn plinko() {
    let television = Board::parse(bundled("price-is-right").unwrap()).unwrap();
    let options = exactly();
    for (drop, counts) in [
        (4, [66, 232, 496, 792, 924, 792, 496, 232, 66]),
        (0, [924, 1584, 990, 440, 132, 24, 2, 0, 0]),
    ] {
        let slots = television
            .clone()
            .dropped_at(drop)
            .unwrap()
            .slots(&options)
            .unwrap();
        assert_eq!(
            slots,
            counts.map(|count| Number::Exact(number(&format!("{count}/4096"))))
        );
    }
    assert_eq!(
        television.drops(&options).unwrap()[4].to_string(),
        "654825/256"
    );
    let casino = Board::parse(bundled("plinko-16").unwrap()).unwrap();
    let payout = casino
        .payout(&casino.slots(&options).unwrap(), &options)
        .unwrap();
    assert_eq!(
        payout.return_to_player.unwrap().to_string(),
        "162163/163840"
    );
}
