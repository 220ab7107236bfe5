//! Points and curves, and the choice of where to put them.

use std::fmt;
use std::ops::{Add, Mul, Sub};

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
pub(super) fn tenths(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// A cubic Bézier curve.
#[derive(Clone, Copy)]
pub struct Bezier(pub [Point; 4]);

impl Bezier {
    /// An arc that swings `bend` to the left, and keeps `clearance` away from `from` and from `to`.
    pub fn arc(from: Point, to: Point, bend: f64, clearance: [f64; 2]) -> Self {
        let apex = (from + to) * 0.5 + (to - from).direction().turned() * (2.0 * bend);
        let [from, to] = [(from, clearance[0]), (to, clearance[1])]
            .map(|(end, gap)| end + (apex - end).direction() * gap);
        Self([
            from,
            from + (apex - from) * (2.0 / 3.0),
            to + (apex - to) * (2.0 / 3.0),
            to,
        ])
    }

    /// The point a `share` of the way along.
    pub fn at(self, share: f64) -> Point {
        let Self([a, b, c, d]) = self;
        let rest = 1.0 - share;
        a * rest.powi(3) + (b * rest + c * share) * (3.0 * rest * share) + d * share.powi(3)
    }

    /// Enough of its points to tell what it passes near.
    pub fn samples(self) -> impl Iterator<Item = Point> + Clone {
        (0..=48).map(move |step| self.at(f64::from(step) / 48.0))
    }
}

/// The distance from `point` to the nearest of `others`, up to what is `enough`.
pub fn clearance(point: Point, others: impl IntoIterator<Item = Point>, enough: f64) -> f64 {
    others
        .into_iter()
        .map(|other| (point - other).length())
        .fold(enough, f64::min)
}

/// The first of the choices with the highest score.
pub fn best<T: Copy, const N: usize>(choices: [T; N], score: impl Fn(T) -> f64) -> T {
    let scored = choices.map(|choice| (score(choice), choice));
    scored
        .into_iter()
        .fold(
            scored[0],
            |best, next| if next.0 > best.0 + 1e-6 { next } else { best },
        )
        .1
}
