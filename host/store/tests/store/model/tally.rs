//! Shows that a property has met the cases that it is about.

use std::collections::BTreeMap;

/// How often each case has come up.
#[derive(Default)]
pub struct Tally(BTreeMap<&'static str, usize>);

impl Tally {
    pub fn count(&mut self, case: &'static str) {
        *self.0.entry(case).or_default() += 1;
    }

    pub fn count_all(&mut self, cases: &[&'static str]) {
        for case in cases {
            self.count(case);
        }
    }

    #[track_caller]
    pub fn assert_at_least(&self, times: usize, cases: &[&str]) {
        for case in cases {
            let count = self.0.get(case).copied().unwrap_or(0);
            assert!(count >= times, "`{case}` is too rare in {:#?}", self.0);
        }
    }
}
