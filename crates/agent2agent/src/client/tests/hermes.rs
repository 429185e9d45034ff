//! The client against each quirk of Hermes' gateway.

use std::time::Duration;

use crate::client::{Cancellation, Client, Delivery, Ending, Error, Event, Peer, SendError, Ticket};
use crate::model::Dialect;
use crate::stand_in::{Hermes, Options, Variant};
use crate::testing::{Flight, ask, completed, http, peer, skip, soon, until};

fn options(variant: Variant, streaming: bool) -> Options {
    let keepalive = Duration::from_millis(20);
    Options { variant, streaming, keepalive, calls_per_minute: usize::MAX, ..Options::default() }
}

fn baseline() -> Options {
    options(Variant::Baseline, true)
}

async fn start(options: Options) -> (Hermes, Client) {
    let hermes = Hermes::start(options).await.unwrap();
    let client = Client::connect(http(), peer(hermes.url())).await.unwrap();
    (hermes, client)
}

async fn start_waiting(client: &Client) -> (Flight, Ticket) {
    let mut flight = Flight::start(client, &Ticket::in_new_context(), "wait");
    let ticket = flight.accepted().await;
    (flight, ticket)
}

fn count(hermes: &Hermes, method: &str) -> usize {
    hermes.calls().iter().filter(|call| *call == method).count()
}

fn sends(hermes: &Hermes) -> usize {
    count(hermes, "SendMessage") + count(hermes, "SendStreamingMessage")
}

fn failure(cause: Error, delivery: Delivery) -> Result<Ending, SendError> {
    Err(SendError { cause, delivery })
}

#[tokio::test]
async fn the_mixed_card_parses_and_only_a_call_proves_the_token() {
    let (hermes, without_token) = start(Options { token: Some("right".into()), ..baseline() }).await;
    let card = without_token.card();
    assert!(card.wants_token && card.streaming);
    assert_eq!((without_token.dialect(), card.skills[0].id.as_str()), (Dialect::V1_0, "toolset.web"));
    assert_eq!(without_token.check_token().await, Err(Error::Unauthorized));
    assert_eq!(ask(&without_token, "hi").await, failure(Error::Unauthorized, Delivery::NothingRan));

    let client = Client::connect(http(), Peer { token: Some("right\n".into()), ..peer(hermes.url()) }).await.unwrap();
    assert_eq!(client.check_token().await, Ok(()));
    assert!(hermes.runs().is_empty());
    assert!(!format!("{client:?}").contains("right"));
}

#[tokio::test]
async fn each_ending_is_told_apart_and_the_doubled_reply_comes_once() {
    for variant in [Variant::Baseline, Variant::Later] {
        for streaming in [true, false] {
            let (_hermes, client) = start(options(variant, streaming)).await;
            assert_eq!(ask(&client, "你好").await, completed("echo: 你好"));
            assert_eq!(ask(&client, "empty").await, Ok(Ending::Empty));
            assert_eq!(ask(&client, "fail").await, Ok(Ending::Failed { reason: "[agent processing failed]".into() }));
            assert_eq!(ask(&client, " ").await, Ok(Ending::Rejected { reason: "Empty task.".into() }));
        }
    }
}

#[tokio::test]
async fn the_tenant_in_the_card_is_echoed() {
    let (_hermes, client) = start(Options { tenant: Some("research".into()), ..baseline() }).await;
    assert_eq!(ask(&client, "hi").await, completed("echo: hi"));
}

#[tokio::test]
async fn a_card_that_names_another_origin_sends_nothing_there() {
    let other = Hermes::start(baseline()).await.unwrap();
    let (_hermes, client) = start(Options { public_url: Some(other.url().into()), ..baseline() }).await;
    assert_eq!(ask(&client, "hi").await, completed("echo: hi"));
    assert!(other.calls().is_empty());
}

#[tokio::test]
async fn keepalives_count_as_life_and_a_task_may_take_days() {
    let (hermes, client) = start(Options { reply_timeout: Duration::from_secs(30 * 86_400), ..baseline() }).await;
    let (mut flight, _) = start_waiting(&client).await;
    for _ in 0..3 {
        skip(Duration::from_secs(86_400)).await;
        flight.sees(Event::Alive).await;
    }
    hermes.release();
    assert_eq!(flight.end().await, completed("echo: wait"));
}

#[tokio::test]
async fn a_silent_stream_is_polled_beside_and_not_dropped() {
    let (hermes, client) = start(Options { keepalive: Duration::from_secs(100), ..baseline() }).await;
    let (flight, _) = start_waiting(&client).await;
    while count(&hermes, "GetTask") == 0 {
        skip(Duration::from_secs(5)).await;
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    hermes.release();
    assert_eq!(flight.end().await, completed("echo: wait"));
    assert_eq!(count(&hermes, "SubscribeToTask"), 0);
}

#[tokio::test]
async fn the_gateways_own_timeout_is_named() {
    for streaming in [true, false] {
        let (_hermes, client) = start(Options { streaming, reply_timeout: Duration::ZERO, ..baseline() }).await;
        assert_eq!(ask(&client, "wait").await, Ok(Ending::ReplyTimeout));
    }
}

#[tokio::test]
async fn done_without_a_final_state_is_not_the_end() {
    let (hermes, client) = start(Options { reply_timeout: Duration::ZERO, ..options(Variant::Later, true) }).await;
    let (flight, _) = start_waiting(&client).await;
    until(|| count(&hermes, "SubscribeToTask") >= 2).await;
    hermes.release();
    assert_eq!(flight.end().await, completed("echo: wait"));
    assert_eq!(sends(&hermes), 1);
}

#[tokio::test]
async fn a_broken_stream_fails_a_baseline_task_and_is_not_sent_again() {
    let (hermes, client) = start(baseline()).await;
    let (flight, _) = start_waiting(&client).await;
    hermes.cut_connections();
    let ending = flight.end().await.unwrap();
    assert_eq!((&ending, ending.needs_new_context(), sends(&hermes)), (&Ending::Disconnected, true, 1));
}

#[tokio::test]
async fn a_task_is_followed_through_an_outage() {
    for options in [options(Variant::Later, true), options(Variant::Later, false), options(Variant::Baseline, false)] {
        let (hermes, client) = start(options).await;
        let (flight, _) = start_waiting(&client).await;
        hermes.set_down(true);
        until(|| hermes.turned_away() >= 5).await;
        hermes.release();
        hermes.set_down(false);
        assert_eq!(flight.end().await, completed("echo: wait"));
        assert_eq!(sends(&hermes), 1);
    }
}

#[tokio::test]
async fn a_peer_that_stays_away_is_given_up_and_the_ticket_still_works() {
    let (hermes, client) = start(options(Variant::Later, true)).await;
    let (flight, mut ticket) = start_waiting(&client).await;
    hermes.set_down(true);
    until(|| hermes.turned_away() >= 3).await;
    skip(client.connection.limits().outage).await;
    assert_eq!(flight.end().await.unwrap_err().delivery, Delivery::Started);

    hermes.set_down(false);
    hermes.release();
    assert_eq!(soon(client.resume(&mut ticket, drop)).await, completed("echo: wait"));
}

#[tokio::test]
async fn a_night_of_sleep_does_not_count_as_an_outage() {
    let reply_timeout = Duration::from_secs(86_400);
    let (hermes, client) = start(Options { reply_timeout, ..options(Variant::Later, true) }).await;
    let (flight, _) = start_waiting(&client).await;
    hermes.set_down(true);
    skip(Duration::from_secs(8 * 3_600)).await;
    until(|| hermes.turned_away() >= 3).await;
    hermes.set_down(false);
    hermes.release();
    assert_eq!(flight.end().await, completed("echo: wait"));
}

#[tokio::test]
async fn a_lost_id_is_found_by_context_and_an_earlier_turn_is_not_taken_for_it() {
    for options in [options(Variant::Baseline, false), options(Variant::Later, true)] {
        let (hermes, client) = start(options).await;
        let first = Ticket::in_new_context();
        assert_eq!(Flight::start(&client, &first, "one").end().await, completed("echo: one"));

        let second = client.follow_up(&first.context_id, None).await.unwrap();
        hermes.lose_next_reply();
        assert_eq!(Flight::start(&client, &second, "two").end().await, completed("echo: two"));

        let mut never_sent = client.follow_up(&first.context_id, None).await.unwrap();
        assert_eq!(client.resume(&mut never_sent, drop).await, failure(Error::TaskUnknown, Delivery::Unknown));
        assert_eq!(sends(&hermes), 2);
    }
}

#[tokio::test]
async fn after_our_restart_a_stored_ticket_picks_the_result_up_with_or_without_the_id() {
    for options in [options(Variant::Baseline, false), options(Variant::Later, true)] {
        let (hermes, client) = start(options).await;
        let before = Ticket::in_new_context();
        let mut flight = Flight::start(&client, &before, "wait");
        let after = flight.accepted().await;
        flight.task.abort();
        hermes.release();

        let client = Client::connect(http(), peer(hermes.url())).await.unwrap();
        for ticket in [Ticket::for_task(after.task_id.clone().unwrap()), before, after] {
            let mut stored = serde_json::from_str(&serde_json::to_string(&ticket).unwrap()).unwrap();
            assert_eq!(soon(client.resume(&mut stored, drop)).await, completed("echo: wait"));
        }
        assert_eq!(sends(&hermes), 1);
    }
}

#[tokio::test]
async fn a_restart_of_the_gateway_loses_the_task_and_nothing_is_sent_again() {
    let (hermes, client) = start(baseline()).await;
    let (flight, _) = start_waiting(&client).await;
    hermes.restart();
    assert_eq!(flight.end().await, failure(Error::TaskUnknown, Delivery::Started));
    assert_eq!(sends(&hermes), 1);
}

#[tokio::test]
async fn the_sixth_message_meets_the_turn_cap() {
    for streaming in [true, false] {
        let (hermes, client) = start(options(Variant::Baseline, streaming)).await;
        let mut endings = Vec::new();
        for _ in 0..6 {
            endings.push(Flight::start(&client, &client.follow_up("talk", None).await.unwrap(), "hi").end().await);
        }
        assert!(matches!(endings.pop(), Some(Ok(Ending::TurnCap { .. }))));
        assert_eq!(endings, vec![completed("echo: hi"); 5]);
        assert_eq!(hermes.runs().len(), 5);
    }
}

#[tokio::test]
async fn a_question_is_answered_in_its_context_even_after_the_sweep_took_its_task() {
    for swept in [false, true] {
        let (hermes, client) = start(baseline()).await;
        let Ok(Ending::InputRequired { question, task_id }) = ask(&client, "ask").await else { panic!("no question") };
        assert_eq!(question, "Which one?");
        if swept {
            hermes.sweep();
        }
        let context_id = hermes.runs().remove(0).context_id;
        let ticket = client.follow_up(&context_id, Some(&task_id)).await.unwrap();
        assert_eq!(ticket.message(Vec::new()).task_id.is_none(), swept);
        assert_eq!(Flight::start(&client, &ticket, "red").end().await, completed("echo: red"));
        assert_eq!(hermes.runs()[1].context_id, context_id);
    }
}

#[tokio::test]
async fn after_a_cancel_the_old_reply_would_answer_the_next_task_of_that_context() {
    let (hermes, client) = start(baseline()).await;
    let before = Ticket::in_new_context();
    let mut flight = Flight::start(&client, &before, "wait first");
    flight.accepted().await;
    assert_eq!(client.cancel(&before).await, Ok(Cancellation::Accepted));
    assert!(flight.end().await.unwrap().needs_new_context());

    let mut flight = Flight::start(&client, &client.follow_up(&before.context_id, None).await.unwrap(), "wait second");
    flight.accepted().await;
    hermes.release();
    assert_eq!(flight.end().await, completed("echo: wait first"));
}

#[tokio::test]
async fn the_later_variant_refuses_to_cancel() {
    let (_hermes, client) = start(options(Variant::Later, true)).await;
    let (_flight, ticket) = start_waiting(&client).await;
    assert_eq!(client.cancel(&ticket).await, Ok(Cancellation::Refused));
    assert_eq!(client.cancel(&Ticket::for_task("other")).await, Ok(Cancellation::NoSuchTask));
}

#[tokio::test]
async fn the_rate_limit_refuses_a_send_but_only_delays_a_poll() {
    let (hermes, client) = start(Options { calls_per_minute: 3, ..options(Variant::Later, false) }).await;
    let (flight, _) = start_waiting(&client).await;
    until(|| hermes.turned_away() >= 1).await;
    assert_eq!(ask(&client, "hi").await, failure(Error::RateLimited, Delivery::NothingRan));
    hermes.release();
    skip(Duration::from_secs(60)).await;
    assert_eq!(flight.end().await, completed("echo: wait"));
}

#[tokio::test]
async fn any_number_of_tasks_together_poll_at_half_the_rate_limit() {
    let hermes = Hermes::start(baseline()).await.unwrap();
    let client = Client::connect(http(), Peer::new(hermes.url())).await.unwrap();
    tokio::time::pause();
    let started = tokio::time::Instant::now();
    let clones = vec![client; 31];
    futures_util::future::join_all(clones.iter().map(|client| client.connection.wait_to_poll(Duration::ZERO))).await;
    assert_eq!(started.elapsed().as_secs(), 60);
}

#[tokio::test]
async fn a_message_over_the_gateways_size_limit_did_not_run() {
    let (_hermes, client) = start(baseline()).await;
    assert_eq!(ask(&client, &"x".repeat(1 << 20)).await, failure(Error::Http(413), Delivery::NothingRan));
}
