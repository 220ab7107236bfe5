//! Shapes and text, as SVG. Colours come from the classes in `picture.css`.

use maud::{Markup, Render, html};

use super::geometry::{Bezier, Point, tenths};

/// The length of an arrow's head.
const HEAD: f64 = 9.0;

/// Shapes, each on top of those before.
#[derive(Default)]
pub struct Canvas(String);

impl Render for Canvas {
    fn render_to(&self, out: &mut String) {
        out.push_str(&self.0);
    }
}

impl Canvas {
    fn put(&mut self, shape: Markup) {
        self.0.push_str(&shape.0);
    }

    pub fn rectangle(&mut self, class: &str, corner: Point, size: Point, radius: f64) {
        let [x, y, width, height] = [corner.x, corner.y, size.x, size.y].map(tenths);
        let radius = (radius > 0.0).then(|| tenths(radius));
        self.put(
            html! { rect class=(class) x=(x) y=(y) width=(width) height=(height) rx=[radius] {} },
        );
    }

    pub fn circle(&mut self, class: &str, centre: Point, radius: f64) {
        self.put(html! { circle class=(class) cx=(tenths(centre.x)) cy=(tenths(centre.y)) r=(tenths(radius)) {} });
    }

    /// Straight strokes through `points`. A class with a fill makes a polygon of them.
    pub fn line(&mut self, class: &str, width: f64, points: impl IntoIterator<Item = Point>) {
        let points = Vec::from_iter(points.into_iter().map(|point| point.to_string())).join(" ");
        self.put(html! { polyline class=(class) stroke-width=(tenths(width)) points=(points) {} });
    }

    pub fn arrow(&mut self, class: &str, width: f64, curve: Bezier) {
        self.shaft(class, width, curve);
        self.head(class, width, curve);
    }

    pub fn shaft(&mut self, class: &str, width: f64, Bezier([start, first, second, tip]): Bezier) {
        let ahead = (tip - second).direction() * HEAD;
        let shaft = format!("M{start}C{first} {} {}", second - ahead * 0.5, tip - ahead);
        self.put(
            html! { path class={ "line " (class) } stroke-width=(tenths(width)) d=(shaft) {} },
        );
    }

    pub fn head(&mut self, class: &str, width: f64, Bezier([.., second, tip]): Bezier) {
        let ahead = (tip - second).direction() * HEAD;
        let neck = tip - ahead;
        let barb = ahead.turned() * 0.42;
        self.line(
            class,
            width - 0.5,
            [neck + barb, tip, neck - barb, neck + barb],
        );
    }

    /// One line of text, whose height is centred on `at`.
    pub fn text(&mut self, class: &str, size: f64, at: Point, text: &str) {
        let class = (!class.is_empty()).then_some(class);
        let [x, y, size] = [at.x, at.y + 0.36 * size, size].map(tenths);
        self.put(html! { text class=[class] x=(x) y=(y) font-size=(size) { (text) } });
    }

    /// Shapes that show `tip` when they are pointed at or focused.
    pub fn spot(&mut self, tip: &str, draw: impl FnOnce(&mut Self)) {
        let mut shapes = Self::default();
        draw(&mut shapes);
        self.put(html! { g.spot { title { (tip) } (shapes) } "\n" });
    }
}
