//! A refusal with its place shown.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use oddsmith::{Error, Hint, Origin, Span, Wording, printable};

/// `error` for people, with its advice in a front end's words. It starts with the cause.
pub fn error(error: &Error, wording: Wording) -> String {
    let origin = error.origin().map(|origin| match origin {
        Origin::File(name) => printable(name).into_owned(),
        Origin::Setting => wording(Hint::Setting),
    });
    let mut group = Group::with_title(
        Level::ERROR
            .no_name()
            .primary_title(printable(error.message())),
    );
    if origin.is_some() || error.position().is_some() {
        // A long line is cut, so its snippet cannot tell the column.
        let origin = annotate_snippets::Origin::path(origin.unwrap_or("input".into()));
        group = group.element(
            error
                .position()
                .into_iter()
                .fold(origin, |origin, (line, column)| {
                    origin.line(line).char_column(column)
                }),
        );
    }
    let quote = |span| Group::with_level(Level::ERROR).element(snippet(span));
    let groups = [group].into_iter().chain(error.spans().iter().map(quote));
    let lines = groups.map(|group| Renderer::plain().render(&[group]));
    let cause = Vec::from_iter(lines).join("\n");
    match error.advice() {
        Some(help) => format!("{cause}\nhelp: {}", printable(&help.worded(wording))),
        None => cause,
    }
}

fn snippet(span: &Span) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
    let kind = if span.label.is_some() {
        AnnotationKind::Context
    } else {
        AnnotationKind::Primary
    };
    let annotation = kind.span(span.marked.clone()).label(span.label.as_deref());
    Snippet::source(&span.excerpt)
        .line_start(span.line)
        .annotation(annotation)
}
