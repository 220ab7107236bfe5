//! Shapes and text, as SVG. Colours come from the classes in `picture.css`.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use maud::{Markup, Render, html};

/// A place or a size. `y` grows downward.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The point at distance 1 in the direction `turns` of a full turn, clockwise from the right.
    pub fn heading(turns: f64) -> Self {
        let (y, x) = (turns * std::f64::consts::TAU).sin_cos();
        Self { x, y }
    }

    pub fn shifted(self, x: f64, y: f64) -> Self {
        self + Self { x, y }
    }

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn direction(self) -> Self {
        self * (1.0 / self.length().max(1e-9))
    }

    /// A quarter turn to the left.
    pub fn turned(self) -> Self {
        Self::new(self.y, -self.x)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", tenths(self.x), tenths(self.y))
    }
}

/// More digits would only make files longer.
fn tenths(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// A cubic Bézier curve.
#[derive(Clone, Copy)]
pub struct Curve(pub [Point; 4]);

impl Curve {
    /// An arc that swings `bend` to the left, and keeps `clearance` away from `from` and from `to`.
    pub fn arc(from: Point, to: Point, bend: f64, clearance: [f64; 2]) -> Self {
        let apex = (from + to) * 0.5 + (to - from).direction().turned() * (2.0 * bend);
        let [from, to] =
            [(from, clearance[0]), (to, clearance[1])].map(|(end, gap)| end + (apex - end).direction() * gap);
        Self([from, from + (apex - from) * (2.0 / 3.0), to + (apex - to) * (2.0 / 3.0), to])
    }

    /// The point a `share` of the way along.
    pub fn at(self, share: f64) -> Point {
        let (Self([a, b, c, d]), rest) = (self, 1.0 - share);
        a * rest.powi(3) + (b * rest + c * share) * (3.0 * rest * share) + d * share.powi(3)
    }
}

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
        self.put(html! { rect class=(class) x=(x) y=(y) width=(width) height=(height) rx=[radius] {} });
    }

    pub fn circle(&mut self, class: &str, centre: Point, radius: f64) {
        self.put(html! { circle class=(class) cx=(tenths(centre.x)) cy=(tenths(centre.y)) r=(tenths(radius)) {} });
    }

    /// Straight strokes through `points`. A class with a fill makes a polygon of them.
    pub fn line(&mut self, class: &str, width: f64, points: impl IntoIterator<Item = Point>) {
        let points = Vec::from_iter(points.into_iter().map(|point| point.to_string())).join(" ");
        self.put(html! { polyline class=(class) stroke-width=(tenths(width)) points=(points) {} });
    }

    pub fn arrow(&mut self, class: &str, width: f64, Curve([start, first, second, tip]): Curve) {
        let ahead = (tip - second).direction() * (6.0 + 2.0 * width);
        let (neck, barb) = (tip - ahead, ahead.turned() * 0.42);
        let shaft = format!("M{start}C{first} {} {neck}", second - ahead * 0.5);
        self.put(html! { path class={ "line " (class) } stroke-width=(tenths(width)) d=(shaft) {} });
        self.line(class, 1.0, [neck + barb, tip, neck - barb, neck + barb]);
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
