//! Closes a transcript with the task's report, and with the end of its delivery.

use std::io;

use a2a_executor::CauseKind;

use super::entry::{Content, End, FileCopy, ListedFile, Piece, Reported, Verdict};
use super::place::Place;
use super::read::Outline;
use super::write::add;
use crate::store::report::{Report, ReportFile};

const ANSWER_BYTES: usize = 16 << 20;

pub fn report(place: &Place, report: &Report, cause: Option<CauseKind>) -> io::Result<()> {
    let answer = report.answer.iter();
    let reported = Reported {
        answer: report.whole_text().map(|text| Piece { text, cut_from: None }.cut_to(ANSWER_BYTES)),
        parts: answer.clone().flat_map(|answer| &answer.parts).map(|part| (**part).clone()).collect(),
        notes: answer.flat_map(|answer| &answer.notes).map(ToString::to_string).collect(),
        files: report.files.iter().map(listed).collect(),
        failure: report.failure.as_ref().map(ToString::to_string),
        cause: cause.filter(|_| report.failure.is_some()),
        duration_ms: report.duration_ms,
        usage: report.usage,
    };
    add(place, Content::Report(Box::new(reported)))
}

pub fn has_report(place: &Place) -> bool {
    Outline::read(place).is_some_and(|outline| outline.report.is_some())
}

pub fn end(place: &Place, report: &Report, is_in_doubt: bool) -> io::Result<()> {
    let outcome = match report.failure {
        Some(_) => Verdict::Failed,
        None if is_in_doubt => Verdict::Unconfirmed,
        None => Verdict::Completed,
    };
    let delivered = report.files.iter().filter(|file| report.failure.is_none() || file.artifact_id.is_some());
    let end = End {
        outcome,
        reason: report.failure.as_ref().map(ToString::to_string),
        told: report.reason_to_send().filter(|told| Some(*told) != report.failure.as_ref()).map(ToString::to_string),
        delivered: delivered.map(|file| file.info.filename.to_string()).collect(),
    };
    add(place, Content::End(end))
}

fn listed(file: &ReportFile) -> ListedFile {
    ListedFile {
        name: file.info.filename.to_string(),
        media_type: file.info.mime_type.to_string(),
        size: file.size(),
        copy: if file.path().is_some() { FileCopy::Whole } else { FileCopy::Missing },
        path: file.path().map(|path| path.to_string_lossy().into_owned()),
    }
}
