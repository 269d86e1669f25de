//! Finds the *steps* in the kit's changelog that are new to a game. A step is a section that says what
//! the author must do by hand to take an update.

/// Each step of `CHANGELOG.md` begins with a heading of this level.
const STEP_HEADING: &str = "### ";

/// Returns the text of each step in the new changelog whose heading is not in the old changelog.
pub fn new_steps(old: &str, new: &str) -> String {
    let mut steps = String::new();
    let mut is_in_new_step = false;
    let mut is_in_code = false;
    for line in new.lines() {
        if line.starts_with("```") {
            is_in_code = !is_in_code;
        }
        let is_heading = line.starts_with('#') && !is_in_code;
        if is_heading {
            let is_new = !old.lines().any(|it| it == line);
            is_in_new_step = is_new && line.starts_with(STEP_HEADING);
        }
        if is_in_new_step {
            steps += line;
            steps += "\n";
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "## Release 3\n### Known\nDo this.\n";

    #[test]
    fn only_the_steps_with_new_headings_are_given() {
        let new =
            "## Release 4\nA gain.\n### Fresh\nDo that.\n## Release 3\n### Known\nReworded.\n";
        assert_eq!(new_steps(OLD, new), "### Fresh\nDo that.\n");
    }

    #[test]
    fn an_attribute_in_a_steps_code_is_no_heading() {
        let step = "### Fresh\n```rust\n#[derive(Live)]\n```\nDone.\n";
        assert_eq!(new_steps(OLD, step), step);
    }
}
