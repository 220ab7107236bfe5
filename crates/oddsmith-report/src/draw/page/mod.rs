//! The report as one HTML page.

mod tables;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use oddsmith::Wording;
use oddsmith_ask::Report;
use oddsmith_ask::figures::Figures;

use self::tables::Tables;
use super::kit::{Picture, STYLE, clip};

/// Whatever the page may come to hold, the browser fetches nothing for it.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub fn page(
    report: &Report,
    figures: &Figures,
    pictures: &[Picture],
    apology: Option<String>,
    wording: Wording,
) -> Markup {
    let tables = Tables::default();
    let rules = &report.shown.rules;
    let title = clip(
        if figures.title.is_empty() {
            "Odds"
        } else {
            &figures.title
        },
        300,
    );
    let (scalars, others): (Vec<_>, Vec<_>) = report
        .shown
        .entries
        .iter()
        .partition(|entry| entry.value.is_scalar());
    let others = Vec::from_iter(others.into_iter().chain(&figures.extras));
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(STYLE)) (PreEscaped(include_str!("page.css"))) }
            }
            body {
                main {
                    h1 { (title) }
                    @if !rules.is_empty() {
                        h2 { "Rules" }
                        ul.rules { @for rule in rules.iter().take(100) { li { (crate::phrases::shortened(rule)) } } }
                    }
                    @if !scalars.is_empty() {
                        h2 { "Answers" }
                        (tables.headlines(&scalars))
                    }
                    h2 { "Pictures" }
                    div.pictures { @for picture in pictures { (figure(picture)) } }
                    @if let Some(apology) = apology { p.remark { (apology) } }
                    @if !others.is_empty() {
                        h2 { "Tables" }
                        @for entry in others { (tables.section(entry)) }
                    }
                    footer.remark {
                        @for note in report.notes(wording).iter().take(20) { p { "Note: " (clip(note, 600)) } }
                        p {
                            "≈ marks proven bounds, shown to the digits they support. "
                            "Other figures are exact values, rounded. Made by oddsmith " (env!("CARGO_PKG_VERSION")) "."
                        }
                    }
                }
                div #tip role="tooltip" hidden {}
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
        "\n"
    }
}

fn figure(
    Picture {
        title,
        caption,
        summary,
        size,
        canvas,
    }: &Picture,
) -> Markup {
    html! {
        figure.wide[size.x > 460.0] {
            h3 { (title) }
            svg.picture viewBox={ "0 0 " (size.x) " " (size.y) } style={ "max-width:" (size.x * 1.15) "px" }
                role="group" aria-label=(title) {
                desc { (summary) }
                (canvas)
            }
            @if !caption.is_empty() { figcaption.remark { (caption) } }
        }
    }
}
