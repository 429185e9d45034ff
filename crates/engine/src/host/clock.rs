//! Notices a wake from sleep, or a clock that was set, by the wall clock disagreeing with a timer.

use std::time::{Duration, SystemTime};

const TICK: Duration = Duration::from_secs(3);
const TOLERANCE: Duration = Duration::from_secs(5);

pub async fn on_jump(jumped: impl Fn()) {
    watch(SystemTime::now, jumped).await;
}

async fn watch(mut now: impl FnMut() -> SystemTime, jumped: impl Fn()) {
    let mut before = now();
    loop {
        tokio::time::sleep(TICK).await;
        let after = now();
        if !after.duration_since(before).is_ok_and(|passed| passed < TICK + TOLERANCE) {
            jumped();
        }
        before = after;
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_jump_either_way_is_noticed_and_ordinary_ticks_are_not() {
        let mut wall = [1000, 1003, 1007, 9000, 9003, 500, 503].into_iter();
        let now = move || SystemTime::UNIX_EPOCH + Duration::from_secs(wall.next().unwrap());
        let (began, jumps) = (tokio::time::Instant::now(), RefCell::new(Vec::new()));

        let watching = watch(now, || jumps.borrow_mut().push(began.elapsed().as_secs()));
        tokio::time::timeout(Duration::from_secs(20), watching).await.unwrap_err();

        assert_eq!(jumps.into_inner(), [9, 15]);
    }
}
