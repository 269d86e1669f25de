//! Spells a tunable's new value in the way that the source spells the old one. The new literal uses the
//! same imports as the old, since the file might not compile with any others.

use syn::{Expr, Path};

use super::value::{TunedValue, Vector};

/// The source text for `value`, which is to replace the literal `old`. It has no type suffix.
pub fn in_style_of(old: &str, value: TunedValue) -> String {
    // The usual spelling, such as `vec2(1.0, 2.0)` or `Color::hex(0xff8000)`.
    let plain = value.to_string();
    let Some(path) = syn::parse_str(old).ok().and_then(path_in) else {
        return plain;
    };
    let mut names: Vec<_> = path
        .segments
        .iter()
        .map(|it| it.ident.to_string())
        .collect();
    if path.leading_colon.is_some() {
        // An empty first name keeps the leading `::` when the names are joined.
        names.insert(0, String::new());
    }
    match (value, &names[..]) {
        // The old literal names the type, as `Vec2::ZERO` does, so `vec2` might not be imported.
        (TunedValue::Vector(Vector { x, y }), [vec2_type @ .., last]) if last != "vec2" => {
            format!("{}::new({x:?}, {y:?})", vec2_type.join("::"))
        }
        // These two keep any modules in front, as in `shared::vec2(…)` or `shared::Color::RED`.
        (TunedValue::Vector(_), [modules @ .., _vec2]) => prefix_of(modules) + &plain,
        (TunedValue::Color(_), [modules @ .., _color, _item]) => prefix_of(modules) + &plain,
        _ => plain,
    }
}

/// The path of the function that an expression calls, or of the constant that it names.
fn path_in(expression: Expr) -> Option<Path> {
    match expression {
        Expr::Paren(inner) => path_in(*inner.expr),
        Expr::Call(call) => path_in(*call.func),
        Expr::Path(named) => Some(named.path),
        _ => None,
    }
}

/// Each module's name followed by `::`.
fn prefix_of(modules: &[String]) -> String {
    modules.iter().map(|name| format!("{name}::")).collect()
}

#[cfg(test)]
mod tests {
    use kit::Color;

    use super::*;

    #[test]
    fn a_new_value_uses_only_the_names_that_the_old_one_did() {
        let vector = TunedValue::Vector(Vector { x: 1.0, y: 2.5 });
        let color = TunedValue::Color(Color::hex(0x102030));
        for (old, value, expected) in [
            ("vec2(0.0, 0.0)", vector, "vec2(1.0, 2.5)"),
            ("shared::vec2(0.0, 0.0)", vector, "shared::vec2(1.0, 2.5)"),
            ("(Vec2::ZERO)", vector, "Vec2::new(1.0, 2.5)"),
            (
                "::glam::Vec2::splat(1.0)",
                vector,
                "::glam::Vec2::new(1.0, 2.5)",
            ),
            ("Color::RED", color, "Color::hex(0x102030)"),
            (
                "shared::Color::rgb(1, 2, 3)",
                color,
                "shared::Color::hex(0x102030)",
            ),
            ("-1.5", TunedValue::Float(2.0), "2.0"),
        ] {
            assert_eq!(in_style_of(old, value), expected);
        }
    }
}
