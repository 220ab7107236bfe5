//! A small directed graph. Nodes go in columns or on a circle; then each arrow, loop and label in
//! turn takes whichever of a few positions keeps it clearest of what is already there.

use super::{Bezier, Canvas, Point, best, clearance, text_width, wrap};

const RADIUS: f64 = 25.0;

pub struct Vertex {
    pub name: String,
    pub tip: String,
    pub class: &'static str,
    pub is_start: bool,
    pub is_target: bool,
}

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub label: String,
    /// From 0 to 1.
    pub weight: f64,
}

/// The drawing and its size.
pub fn diagram(nodes: &[Vertex], edges: &[Arrow]) -> (Canvas, Point) {
    let mut centres =
        in_columns(nodes, edges).unwrap_or_else(|| on_circle(nodes.len(), edges.len()));
    let mut curves = route(edges, &centres);
    let mut labels = place_labels(edges, &curves, &centres);
    let rims = centres
        .iter()
        .flat_map(|centre| [-1.0, 1.0].map(|side| centre.shifted(side * RADIUS, side * RADIUS)));
    let inked = Vec::from_iter(
        rims.chain(curves.iter().flat_map(|&curve| curve.samples()))
            .chain(labels.clone()),
    );
    let extreme = |pick: fn(f64, f64) -> f64| {
        inked
            .iter()
            .copied()
            .reduce(|a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y)))
            .unwrap_or_default()
    };
    let least = extreme(f64::min);
    let extent = extreme(f64::max) - extreme(f64::min);
    let size = Point::new(
        (extent.x + 60.0).max(450.0).ceil(),
        (extent.y + 28.0).ceil(),
    );
    let offset = (size - extent) * 0.5 - least;
    let points = centres
        .iter_mut()
        .chain(&mut labels)
        .chain(curves.iter_mut().flat_map(|curve| &mut curve.0));
    points.for_each(|point| *point = *point + offset);

    let mut canvas = Canvas::default();
    edges
        .iter()
        .zip(curves)
        .for_each(|(edge, curve)| canvas.arrow("edge", 0.9 + 1.4 * edge.weight, curve));
    for (edge, at) in edges.iter().zip(labels) {
        let patch = Point::new(text_width(&edge.label, 12.0) + 5.0, 14.0);
        canvas.rectangle("paper", at - patch * 0.5, patch, 5.0);
        canvas.text("middle", 12.0, at, &edge.label);
    }
    nodes
        .iter()
        .zip(centres)
        .for_each(|(node, centre)| draw_node(&mut canvas, node, centre));
    (canvas, size)
}

fn draw_node(canvas: &mut Canvas, node: &Vertex, centre: Point) {
    canvas.spot(&node.tip, |canvas| {
        canvas.circle(node.class, centre, RADIUS)
    });
    canvas.circle("outline", centre, RADIUS);
    if node.is_target {
        canvas.circle("outline", centre, RADIUS - 3.5);
    }
    if node.is_start {
        let tip = centre + Point::heading(0.56) * (RADIUS + 2.0);
        canvas.arrow(
            "ink0",
            3.0,
            Bezier::arc(tip + Point::heading(0.56) * 26.0, tip, 0.0, [0.0; 2]),
        );
    }
    let size = (40.0 / text_width(&node.name, 1.0)).clamp(9.0, 15.0);
    let lines = wrap(&node.name, size, 43.0, 3);
    for (row, line) in lines.iter().enumerate() {
        let at = centre.shifted(
            0.0,
            (row as f64 - (lines.len() - 1) as f64 / 2.0) * 1.1 * size,
        );
        canvas.text(&format!("inlaid middle {}", node.class), size, at, line);
    }
}

/// Columns by distance from the start, if few arrows would then run up, down or far back.
fn in_columns(nodes: &[Vertex], edges: &[Arrow]) -> Option<Vec<Point>> {
    let mut depths = Vec::from_iter(nodes.iter().map(|node| node.is_start.then_some(0)));
    let mut columns = vec![Vec::from_iter(
        (0..nodes.len()).filter(|&node| nodes[node].is_start),
    )];
    while let Some(column) = columns.last().filter(|column| !column.is_empty()) {
        let mut next = Vec::new();
        for edge in column
            .iter()
            .flat_map(|&node| edges.iter().filter(move |edge| edge.from == node))
        {
            if depths[edge.to].is_none() {
                depths[edge.to] = Some(columns.len());
                next.push(edge.to);
            }
        }
        columns.push(next);
    }
    let depths: Vec<usize> = depths.into_iter().collect::<Option<_>>()?;
    let is_awkward =
        |edge: &&Arrow| edge.from != edge.to && depths[edge.from].abs_diff(depths[edge.to]) != 1;
    if columns.len() > 8 || 5 * edges.iter().filter(is_awkward).count() > edges.len() {
        return None;
    }
    let mut centres = vec![Point::default(); nodes.len()];
    let tallest = columns.iter().map(Vec::len).max()? as f64;
    for (depth, column) in columns.iter().enumerate() {
        for (row, &node) in column.iter().enumerate() {
            let y = (row as f64 + 0.5) / column.len() as f64 * tallest;
            centres[node] = Point::new(135.0 * depth as f64, (130.0 - 8.0 * tallest).max(70.0) * y);
        }
    }
    Some(centres)
}

fn on_circle(count: usize, arrows: usize) -> Vec<Point> {
    let radius = (count as f64 * 19.0).max((arrows as f64 * 9.0).clamp(110.0, 380.0));
    (0..count)
        .map(|node| Point::heading(0.5 + node as f64 / count as f64) * radius)
        .collect()
}

fn route(edges: &[Arrow], centres: &[Point]) -> Vec<Bezier> {
    let link = |edge: &Arrow| {
        let has_twin = edges
            .iter()
            .any(|other| (other.to, other.from) == (edge.from, edge.to));
        let bends = if has_twin {
            [13.0, 26.0, 42.0, 60.0, 80.0]
        } else {
            [0.0, 26.0, -26.0, 55.0, -55.0]
        };
        let others = (0..centres.len())
            .filter(|node| ![edge.from, edge.to].contains(node))
            .map(|node| centres[node]);
        let arcs = bends.map(|bend| {
            Bezier::arc(
                centres[edge.from],
                centres[edge.to],
                bend,
                [RADIUS, RADIUS + 2.0],
            )
        });
        best(arcs, |arc| {
            arc.samples().fold(RADIUS + 12.0, |least, point| {
                clearance(point, others.clone(), least)
            })
        })
    };
    let links = Vec::from_iter(
        edges
            .iter()
            .map(|edge| (edge.from != edge.to).then(|| link(edge))),
    );
    let taken = links
        .iter()
        .flatten()
        .flat_map(|&curve| curve.samples())
        .chain(centres.iter().copied());
    let circuit = |centre: Point| {
        // No loop points left, where the arrow into a start is.
        let headings = [0.75, 0.25, 0.0, 0.875, 0.125, 0.375];
        let heading = best(headings, |turns| {
            clearance(centre + Point::heading(turns) * 55.0, taken.clone(), 42.0)
        });
        let shape = [
            (-0.06, RADIUS),
            (-0.085, 74.0),
            (0.085, 74.0),
            (0.06, RADIUS + 2.0),
        ];
        Bezier(shape.map(|(turns, distance)| centre + Point::heading(heading + turns) * distance))
    };
    edges
        .iter()
        .zip(&links)
        .map(|(edge, link)| link.unwrap_or_else(|| circuit(centres[edge.from])))
        .collect()
}

fn place_labels(edges: &[Arrow], curves: &[Bezier], centres: &[Point]) -> Vec<Point> {
    let mut labels = Vec::new();
    for (index, (edge, curve)) in edges.iter().zip(curves).enumerate() {
        let others = (0..curves.len())
            .filter(|&other| other != index)
            .flat_map(|other| curves[other].samples());
        let room = |point: Point| {
            2.0 * clearance(point, labels.iter().copied(), 34.0)
                + clearance(point, centres.iter().copied(), RADIUS + 18.0)
                + clearance(point, others.clone(), 18.0)
        };
        labels.push(match edge.from == edge.to {
            true => curve.at(0.5),
            false => best(
                [0.45, 0.35, 0.55, 0.25, 0.65, 0.15].map(|share| curve.at(share)),
                room,
            ),
        });
    }
    labels
}
