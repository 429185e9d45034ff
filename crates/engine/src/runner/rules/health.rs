//! An agent's current problems. Each source holds at most one, and consequences hide behind their cause.

use std::collections::BTreeMap;

use a2a_base::Problem;

/// Root causes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// The profile, the keychain, the network, or the token's validity.
    Connection,
    Inactive,
    /// The executor's own check.
    Executor,
    /// The executor could not start a task.
    Unstarted,
    /// Tasks have failed, and the executor has not been proved since.
    Breaker,
    DailyCap,
    Disk,
    /// Replies to pulls could not be read, and each may have held a task.
    Unread,
    /// The platform refuses one result after another.
    Refusals,
    Backlog,
    Pull,
    /// The Agent2Agent server could not start.
    Sharing,
    Unshared,
    /// The next task is to show whether a fault has passed.
    Unproved,
    Delivery,
    TokenStorage,
    DefaultAdapter,
    Ledger,
    Transcript,
    /// The journal holds entries of a later release.
    LaterFormat,
}

#[derive(Clone, Debug, Default)]
pub struct Health(BTreeMap<Source, Problem>);

impl Source {
    fn is_warning(self) -> bool {
        matches!(
            self,
            Self::Unshared
                | Self::Unproved
                | Self::Delivery
                | Self::TokenStorage
                | Self::DefaultAdapter
                | Self::Ledger
                | Self::Transcript
                | Self::LaterFormat
        )
    }

    fn follows_from(self) -> &'static [Self] {
        match self {
            Self::Inactive | Self::Backlog | Self::Delivery => &[Self::Connection],
            Self::Pull => &[Self::Connection, Self::Inactive],
            Self::Unstarted => &[Self::Executor],
            Self::Breaker => &[Self::Executor, Self::Unstarted],
            Self::Ledger | Self::Transcript => &[Self::Disk],
            _ => &[],
        }
    }
}

impl Health {
    /// Returns whether anything changed.
    pub fn set(&mut self, source: Source, problem: Option<Problem>) -> bool {
        match problem {
            Some(problem) => self.0.insert(source, problem.clone()) != Some(problem),
            None => self.0.remove(&source).is_some(),
        }
    }

    pub fn has(&self, source: Source) -> bool {
        self.0.contains_key(&source)
    }

    pub fn get(&self, source: Source) -> Option<&Problem> {
        self.0.get(&source)
    }

    pub fn shows(&self, source: Source, code: &str) -> bool {
        self.0.get(&source).is_some_and(|shown| shown.is(code))
    }

    pub fn problems(&self) -> Vec<Problem> {
        self.visible(false)
    }

    pub fn warnings(&self) -> Vec<Problem> {
        self.visible(true)
    }

    fn visible(&self, warnings: bool) -> Vec<Problem> {
        let shows = |source: Source| {
            source.is_warning() == warnings && !source.follows_from().iter().any(|cause| self.has(*cause))
        };
        self.0.iter().filter(|(source, _)| shows(**source)).map(|(_, problem)| problem.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use a2a_base::problem;

    #[test]
    fn the_root_cause_comes_first_and_hides_its_consequences() {
        let mut health = Health::default();
        health.set(Source::Pull, Some(problem!(Platform, "pull_failing", cause = "x")));
        health.set(Source::Executor, Some(problem!(Executor, "executor_not_chosen")));
        health.set(Source::Connection, Some(problem!(Token, "keychain_locked")));

        let codes: Vec<_> = health.problems().into_iter().map(|problem| problem.code).collect();
        assert_eq!(codes, ["keychain_locked".into(), "executor_not_chosen".into()]);
    }
}
