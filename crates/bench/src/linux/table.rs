//! The results, as rows of a Markdown table.

use std::time::Instant;

pub struct Measure {
    pub name: &'static str,
    pub unit: &'static str,
    /// The highest ratio that meets the goal, or the highest value of a measure that stands alone.
    pub goal: f64,
}

pub fn print_head() {
    println!("| Measure | Measured | Against | Ratio | Goal | Met |\n|---|---|---|---|---|---|");
}

impl Measure {
    /// Takes turns, so that a change in the machine's load falls on both alike.
    pub async fn compare(
        &self,
        turns: usize,
        mut measured: impl AsyncFnMut() -> f64,
        mut against: impl AsyncFnMut() -> f64,
    ) {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..turns {
            ours.push(measured().await);
            theirs.push(against().await);
        }
        self.print(median(ours), median(theirs));
    }

    pub fn print(&self, measured: f64, against: f64) {
        let (Self { name, unit, goal }, ratio) = (self, measured / against);
        let met = self.verdict(ratio);
        println!("| {name} | {measured:.2} {unit} | {against:.2} {unit} | {ratio:.3} | ≤ {goal} | {met} |");
    }

    pub fn print_counts(&self, some: usize, all: usize) {
        let (Self { name, unit, goal }, ratio) = (self, some as f64 / all as f64);
        println!("| {name} | {some} {unit} | {all} {unit} | {ratio:.4} | ≤ {goal} | {} |", self.verdict(ratio));
    }

    pub fn print_alone(&self, measured: f64) {
        let (Self { name, unit, goal }, met) = (self, self.verdict(measured));
        println!("| {name} | {measured:.2} {unit} | | | ≤ {goal} {unit} | {met} |");
    }

    fn verdict(&self, value: f64) -> &str {
        if value <= self.goal { "yes" } else { "**no**" }
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn milliseconds_since(began: Instant) -> f64 {
    began.elapsed().as_secs_f64() * 1000.0
}
