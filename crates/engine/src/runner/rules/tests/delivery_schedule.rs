use std::collections::HashMap;

use a2a_executor::Conversation;
use proptest::prelude::*;

use crate::runner::rules::delivery_schedule::{DeliverySchedule, Waiting};

fn waiting(number: usize, conversation: Option<u8>, mib: u64) -> Waiting {
    let conversation =
        conversation.map(|id| Conversation { platform: "p".into(), agent_id: "a".into(), id: id.to_string() });
    Waiting { task_id: number.to_string(), conversation, bytes: mib << 20, ..Waiting::default() }
}

#[test]
fn a_result_waits_only_for_the_earlier_ones_of_its_conversation() {
    let mut schedule = DeliverySchedule::default();
    [Some(1), None, Some(1), Some(2), None]
        .into_iter()
        .enumerate()
        .for_each(|(n, id)| schedule.join(waiting(n, id, 0)));
    let turns = |schedule: &DeliverySchedule| ["0", "1", "2", "3", "4"].map(|id| schedule.is_turn_of(id));
    assert_eq!(turns(&schedule), [true, true, false, true, true]);
    schedule.join(waiting(0, Some(1), 5));
    assert_eq!(turns(&schedule), [true, true, false, true, true]);
    schedule.leave("0");
    assert!(schedule.is_turn_of("2"));
}

#[test]
fn it_is_full_at_twenty_results_or_256_mib() {
    for (results, mib_each, is_full) in [(19, 13, false), (20, 0, true), (1, 255, false), (1, 256, true), (4, 64, true)]
    {
        let mut schedule = DeliverySchedule::default();
        (0..results).for_each(|number| schedule.join(waiting(number, None, mib_each)));
        assert_eq!(schedule.backlog().is_some(), is_full, "{results} of {mib_each} MiB");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(11), ..ProptestConfig::default() })]

    #[test]
    fn whichever_tries_pass_a_conversation_stays_in_order_and_some_result_can_always_go(
        steps in prop::collection::vec((prop::option::of(0..3u8), prop::option::of(any::<prop::sample::Index>())), 1..80),
    ) {
        let (mut schedule, mut delivered) = (DeliverySchedule::default(), HashMap::new());
        for (number, (conversation, passing)) in steps.into_iter().enumerate() {
            schedule.join(waiting(number, conversation, 0));
            let ready: Vec<_> = schedule.all().iter().filter(|result| schedule.is_turn_of(&result.task_id)).collect();
            prop_assert!(!ready.is_empty());
            let Some(result) = passing.map(|index| index.get(&ready)) else { continue };
            let number: usize = result.task_id.parse().unwrap();
            if let Some(conversation) = &result.conversation {
                prop_assert!(delivered.insert(conversation.id.clone(), number) < Some(number));
            }
            schedule.leave(&number.to_string());
        }
    }
}
