//! The small system of a low-rank update, by generalised conjugate residuals. Its matrix is known
//! only by its products, which the caller makes for many systems at once.

use ndarray::Array1;

/// The share of the right-hand side that may be left.
const TOLERANCE: f64 = 1e-13;
/// The states of one update are much alike, so few directions matter however many it has.
const MOST_DIRECTIONS: usize = 40;

pub(super) struct Capacitance {
    pub solution: Array1<f64>,
    /// The next vector whose product is needed.
    pub residual: Array1<f64>,
    goal: f64,
    /// Each with its product. The products are orthonormal.
    directions: Vec<[Array1<f64>; 2]>,
}

impl Capacitance {
    pub fn new(right: Array1<f64>) -> Self {
        Self {
            solution: Array1::zeros(right.len()),
            goal: TOLERANCE * norm(&right),
            residual: right,
            directions: Vec::new(),
        }
    }

    pub fn is_open(&self) -> bool {
        self.directions.len() < MOST_DIRECTIONS.min(self.residual.len())
            && norm(&self.residual) > self.goal
    }

    /// Takes the `product` of the matrix and the residual.
    pub fn advance(&mut self, mut product: Array1<f64>) {
        let mut direction = self.residual.clone();
        for [earlier, earlier_product] in &self.directions {
            let overlap = product.dot(earlier_product);
            direction.scaled_add(-overlap, earlier);
            product.scaled_add(-overlap, earlier_product);
        }
        let size = norm(&product);
        direction /= size;
        product /= size;
        let step = self.residual.dot(&product);
        self.solution.scaled_add(step, &direction);
        self.residual.scaled_add(-step, &product);
        self.directions.push([direction, product]);
    }
}

fn norm(vector: &Array1<f64>) -> f64 {
    vector.dot(vector).sqrt()
}
