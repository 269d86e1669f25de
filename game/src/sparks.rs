//! Particles. They keep their own state here, so `GameState` need not know of them.

use shared::prelude::*;

#[live_static]
static SPARKS: Vec<Spark>;

#[derive(Live)]
struct Spark {
    position: Vec2,
    velocity: Vec2,
    /// From 1.0 down to nothing.
    life: f32,
    color: Color,
}

/// The more sparks, the further they fly.
pub fn burst(position: Vec2, count: u32, color: Color, rng: &mut Rng, cx: &Context) {
    let speed = tune!(spark_speed = 16.0, 0.0..=60.0) * (count as f32).sqrt();
    for _ in 0..count {
        let velocity = rng.direction() * rng.float(0.3..1.0) * speed;
        SPARKS.write(cx).push(Spark {
            position,
            velocity,
            life: 1.0,
            color,
        });
    }
}

pub fn step(cx: &Context) {
    let mut sparks = SPARKS.write(cx);
    for spark in sparks.iter_mut() {
        spark.velocity = spark.velocity * 0.95 - vec2(0.0, 60.0 * STEP);
        spark.position += spark.velocity * STEP;
        spark.life -= STEP / tune!(spark_seconds = 0.7, 0.1..=3.0);
    }
    sparks.retain(|spark| spark.life > 0.0);
}

pub fn draw(canvas: &mut Canvas) {
    for spark in SPARKS.read(canvas).iter() {
        let size = Vec2::splat((2.0 * spark.life).ceil());
        let color = spark.color.faded(1.5 * spark.life);
        let position = canvas.between(spark.position - spark.velocity * STEP, spark.position);
        canvas.rect(Rect::at(position.round(), size), color);
    }
}
