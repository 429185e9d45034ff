//! The days that a list covers.

use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::Deserialize;
use ts_rs::TS;

/// In local days. A week begins on Monday.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Period {
    #[default]
    All,
    Today,
    ThisWeek,
    ThisMonth,
    LastMonth,
    /// Both days count, whichever comes first.
    Between {
        from: Option<Date>,
        to: Option<Date>,
    },
}

impl Period {
    /// `None` leaves out nothing, not even a task whose time is unknown.
    pub(super) fn days(self, today: Date) -> Option<RangeInclusive<Date>> {
        Some(match self {
            Self::All | Self::Between { from: None, to: None } => return None,
            Self::Today => today..=today,
            Self::ThisWeek => {
                let monday = today.saturating_sub(today.weekday().to_monday_zero_offset().days());
                monday..=monday.saturating_add(6.days())
            }
            Self::ThisMonth => month_of(today),
            Self::LastMonth => month_of(today.saturating_sub(1.month())),
            Self::Between { from, to } => {
                let (from, to) = (from.unwrap_or(Date::MIN), to.unwrap_or(Date::MAX));
                from.min(to)..=from.max(to)
            }
        })
    }
}

fn month_of(day: Date) -> RangeInclusive<Date> {
    day.first_of_month()..=day.last_of_month()
}
