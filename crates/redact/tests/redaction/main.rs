//! The redactor from outside: what goes, what stays, and what holds for any input.

mod deliverables;
mod fakes;
mod files;
mod json;
mod kept;
mod paths;
mod properties;
mod remembered;
mod removed;
mod text;

use a2a_redact::Redactor;

/// Reports every case that differs, and checks that a second pass changes nothing.
#[track_caller]
fn assert_redacts<A: AsRef<str>, B: AsRef<str>>(redactor: &Redactor, cases: impl IntoIterator<Item = (A, B)>) {
    let mut wrong = Vec::new();
    for (text, expected) in cases {
        let (text, expected) = (text.as_ref(), expected.as_ref());
        let once = redactor.redact(text);
        let twice = redactor.redact(&once);
        if once.as_str() != expected || twice != once {
            wrong.push(format!("{text:?}\n  expected {expected:?}\n  got {:?}, then {:?}", &*once, &*twice));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// In each case, what stands between `«` and `»` is the secret.
#[track_caller]
fn assert_removes<T: AsRef<str>>(cases: impl IntoIterator<Item = T>) {
    let cases = cases.into_iter().map(|case| {
        let kept: Vec<_> = case.as_ref().split(['«', '»']).step_by(2).collect();
        assert!(kept.len() > 1, "no secret is marked in {}", case.as_ref());
        (case.as_ref().replace(['«', '»'], ""), kept.join("[REDACTED]"))
    });
    assert_redacts(&Redactor::default(), cases);
}

#[track_caller]
fn assert_keeps<T: AsRef<str> + Clone>(redactor: &Redactor, cases: impl IntoIterator<Item = T>) {
    assert_redacts(redactor, cases.into_iter().map(|case| (case.clone(), case)));
}
