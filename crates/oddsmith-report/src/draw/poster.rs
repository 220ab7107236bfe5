//! The main pictures side by side, with their headings and captions, as one SVG file.

use maud::{Markup, PreEscaped, html};

use super::kit::{Canvas, Picture, Point, STYLE, wrap};

const MARGIN: f64 = 24.0;

pub fn poster(title: &str, pictures: &[Picture], apology: Option<String>) -> Markup {
    let width = pictures
        .iter()
        .map(|picture| picture.size.x + MARGIN)
        .sum::<f64>()
        .max(400.0)
        + MARGIN;
    let mut canvas = Canvas::default();
    let mut paragraph = |class: &str, size: f64, corner: Point, room: f64, text: &str| {
        wrap(text, size, room, 6).iter().fold(corner.y, |y, line| {
            canvas.text(class, size, Point::new(corner.x, y + 0.7 * size), line);
            y + 1.4 * size
        })
    };
    let top = paragraph(
        "bold",
        20.0,
        Point::new(MARGIN, 18.0),
        (width - 2.0 * MARGIN) * 0.9,
        title,
    );
    let mut left = MARGIN;
    let mut bottom = top;
    let mut corners = Vec::new();
    for picture in pictures {
        let y = paragraph(
            "",
            15.0,
            Point::new(left, top),
            picture.size.x,
            &picture.title,
        ) + 8.0;
        let below = Point::new(left, y + picture.size.y + 6.0);
        bottom = paragraph("soft", 12.0, below, picture.size.x, &picture.caption).max(bottom);
        corners.push(Point::new(left, y));
        left += picture.size.x + MARGIN;
    }
    let apology = apology.unwrap_or_default();
    let height = (paragraph(
        "soft",
        12.0,
        Point::new(MARGIN, bottom),
        width - 2.0 * MARGIN,
        &apology,
    ) + 18.0)
        .ceil();
    html! {
        svg.picture xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } role="img" {
            title { (title) }
            desc { @for picture in pictures { (picture.title) ". " (picture.summary) " " } }
            style { (PreEscaped(STYLE)) }
            rect width=(width) height=(height) fill="#fff" {}
            (canvas)
            @for (picture, corner) in pictures.iter().zip(corners) {
                g transform={ "translate(" (corner) ")" } { (picture.canvas) }
            }
        }
        "\n"
    }
}
