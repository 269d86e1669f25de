//! What an error or a warning says.

/// Asserts that a message says something.
#[track_caller]
pub fn assert_says(message: impl ToString, expected: &str) {
    let message = message.to_string();
    assert!(
        message.contains(expected),
        "expected `{expected}` in:\n{message}"
    );
}
