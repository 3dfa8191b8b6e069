use super::{GRAPH, GRID, TESTS, spec};
use crate::inputs::probe::{bounds, inputs_outside};
use crate::inputs::{GenerateError, Spec, validate};

fn smaller(text: &str) -> Spec {
    spec(&text.replace("1e5", "40").replace("2e5", "60").replace("1e4", "20").replace("500", "9"))
}

#[test]
fn each_constraint_that_can_be_broken_alone_is() {
    for (text, expected) in [(GRAPH, 10), (TESTS, 8), (GRID, 13)] {
        let (spec, mut alone) = (smaller(text), 0);
        for constraint in &spec.constraints {
            let mut others = spec.clone();
            others.constraints.retain(|other| {
                other.line != constraint.line && !other.text.starts_with(['s', 'c']) | other.text.starts_with("su")
            });
            let inputs = inputs_outside(&spec, constraint);
            assert!(inputs.iter().all(|(input, _)| validate(&spec, input).is_err()), "{}", constraint.text);
            alone += usize::from(inputs.iter().any(|(input, _)| validate(&others, input).is_ok()));
        }
        assert!(alone >= expected, "{alone} in {text}");
    }
}

#[test]
fn each_bound_has_a_case_that_reaches_it_unless_none_can() {
    let suggestions = |spec: Spec| {
        let suggest = |bound: crate::inputs::probe::Bound| match bound.suggest(&spec, 1) {
            Ok(suggestion) => suggestion.constraint,
            Err(GenerateError::Impossible(_)) => "impossible".into(),
            Err(other) => panic!("{other}"),
        };
        bounds(&spec).map(suggest).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        suggestions(smaller(TESTS)),
        "t == 1, t == 20, k == 1, k == n, n == 60, a == -1e9, a == 1e9, sum(n) == 60"
    );
    assert_eq!(
        suggestions(spec("n/c[n]/where/1 <= n <= 9; 0 <= c; if index(c) == n: c != 0; n <= 50")),
        "n == 1, n == 9, count(c == 0) >= 1, impossible"
    );
    assert_eq!(
        suggestions(spec("n/repeat n:/ l r/where/2 <= n <= 9; 1 <= l, r <= 99; l < r; distinct(l); n % 2 == 0")),
        "n == 2, n == 8, count(l == 1) >= 1, count(r == 2) >= 1, count(l == 98) >= 1, r == 99, r == l + 1"
    );
}

#[test]
fn a_bound_that_ordered_values_rule_out_is_not_searched_for() {
    for limit in ["1e6", "1e9"] {
        let layout = "repeat until \"0 0\":/ h w/ repeat h:/  g/ x[w]";
        let spec = spec(&format!(
            "{layout}/where/1 <= h <= 1e9; 1 <= w <= {limit}; g is (ab|[.#]){{w}}; 1 <= x <= 100; increasing(x)"
        ));
        let suggest = |subject| {
            let bound = bounds(&spec).find(|bound| bound.is_upper() && bound.subject() == subject).unwrap();
            bound.suggest(&spec, 1).map(|suggestion| suggestion.input.len())
        };
        assert!(matches!(suggest("w"), Err(GenerateError::Impossible(_))));
        assert_eq!(suggest("h"), Err(GenerateError::NotFound("h == 1e9".into())));
        let outside = Vec::from_iter(
            spec.constraints.iter().filter(|own| own.text.contains('x')).flat_map(|own| inputs_outside(&spec, own)),
        );
        assert!(outside.len() >= 2 && outside.iter().all(|(input, _)| input.len() < 100_000));
    }
}
