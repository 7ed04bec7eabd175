(** * 1. What the theorems speak of

    Read this part, and the statements in part 3. Coq checks the rest.
    Actions count from 0 here, and [t] is the number of rounds already played. *)

From Coq Require Import String Reals QArith Qreals List Lra Lia Classical.
From Coquelicot Require Hierarchy Derive AutoDerive.
From Interval Require Xreal Interval Specific_bigint Specific_ops Float_full.
Import ListNotations.
Unset Lia Cache. Unset Nia Cache. Unset Nra Cache.
Open Scope R_scope.
Coercion Q2R : Q >-> R.
Coercion IZR : Z >-> R.

Fixpoint sum (size : nat) (f : nat -> R) : R :=
  match size with O => 0 | S last => sum last f + f last end.
Definition entry (row : list Q) (i : nat) : Q := nth i row 0%Q.
Definition counted (row : list Z) (i : nat) : Z := nth i row 0%Z.
Definition matrix (rows : list (list Q)) (i j : nat) : Q := entry (nth i rows []) j.

(** The leader has m rows and the follower n columns. *)
Class Game := { m : nat; n : nat; U_L : nat -> nat -> Q; U_F : nat -> nat -> Q }.

Section Game.
Context {game : Game}.

Definition mixture (x : nat -> R) := (forall i, (i < m)%nat -> 0 <= x i) /\ sum m x = 1.
Definition pay (U : nat -> nat -> Q) (x : nat -> R) (j : nat) := sum m (fun i => x i * U i j).
Definition mix (weights : list Q) : nat -> R := fun i => entry weights i.
Definition best_response x j :=
  (j < n)%nat /\ forall k, (k < n)%nat -> pay U_F x k <= pay U_F x j.

(** Assumption 3.1, and Assumption 3.2 with a least gap. *)
Definition baits x j :=
  (1 < n)%nat /\ forall k, (k < n)%nat -> k <> j -> pay U_F x k < pay U_F x j.
Definition exploits (V gap : R) x j :=
  V < pay U_L x j /\ exists k, (k < n)%nat /\ k <> j /\ pay U_F x j + gap <= pay U_F x k.

(** The least, and the largest, of f 0 ... f (size - 1). *)
Definition is_least size (f : nat -> R) v :=
  (exists i, (i < size)%nat /\ f i = v) /\ forall i, (i < size)%nat -> v <= f i.
Definition is_largest size (f : nat -> R) v :=
  (exists i, (i < size)%nat /\ f i = v) /\ forall i, (i < size)%nat -> f i <= v.
End Game.

(** A UCB follower. A [fresh] one first plays each action once; any other has a past.
    One that [counts_pulls] takes ln (t - 1) where the others take ln t, unless it has only
    one action, whose index decides nothing. *)
Class Learner := {
  horizon : Z; least_c_squared : Q; most_c_squared : Q; counts_pulls : bool;
  fresh : bool; past_count : nat -> Z; past_mean : nat -> Q; sigma : Q; delta : Q }.

(** The follower's c; and in each round the leader's mixture, the follower's action,
    and the noise on its reward. *)
Record Play := { c : R; row : nat -> nat -> R; action : nat -> nat; noise : nat -> R }.

Section Follower.
Context {game : Game} {learner : Learner} (p : Play).

Definition T : nat := Z.to_nat horizon.
Definition opening : nat := if fresh then n else O.
Definition lag : Z := if (counts_pulls && (1 <? n)%nat)%bool then 1%Z else 0%Z.

(** The sum of f over those of the first t rounds in which the follower played k. *)
Definition tally (f : nat -> R) k t := sum t (fun s => if (action p s =? k)%nat then f s else 0).
Definition payoff U t := pay U (row p t) (action p t).
Definition total U t := sum t (payoff U).

Definition plays k t := tally (fun _ => 1) k t.
Definition count k t := past_count k + plays k t.
Definition true_mean k t := (past_count k * past_mean k + tally (payoff U_F) k t) / count k t.
Definition clock t := sum n (fun k => past_count k) + 1 - lag + INR t.
Definition index k t :=
  true_mean k t + tally (noise p) k t / count k t + c p * sqrt (ln (clock t)) / sqrt (count k t).

(** It plays the largest index, and ties go to the lowest action. *)
Definition chooses j t :=
  (j < n)%nat /\ ((t < opening)%nat -> j = t) /\
  ((opening <= t)%nat -> forall k, (k < n)%nat ->
     index k t <= index j t /\ ((k < j)%nat -> index k t < index j t)).

(** On the event E_delta, the noise in an action's first N rewards sums to at most
    radius N * sqrt N in size. With sigma = 0 this says that there is no noise. *)
Definition radius (N : R) :=
  sigma * sqrt (2 * ln (4 * INR n / delta * Rmin horizon (2 * Rmax 1 N * Rmax 1 N))).

(** Any leader at all, against this follower. *)
Record valid : Prop := {
  c_in_range : sqrt least_c_squared <= c p <= sqrt most_c_squared;
  leader_mixes : forall t, (t < T)%nat -> mixture (row p t);
  follower_chooses : forall t, (t < T)%nat -> chooses (action p t) t;
  noise_is_small : forall k t, (k < n)%nat -> (t <= T)%nat ->
    Rabs (tally (noise p) k t) <= radius (plays k t) * sqrt (plays k t) }.

(** A leader who plays the honeypot for tau rounds, and the exploit for the next [rounds]. *)
Definition attacks (honeypot exploit : list Q) (tau rounds : Z) :=
  forall t, (INR t < tau -> row p t = mix honeypot) /\
            (tau <= INR t < tau + rounds -> row p t = mix exploit).

(** One who then keeps to the exploit until it has seen the follower leave j, and commits. *)
Definition reverts (exploit commitment : list Q) (tau : Z) (j : nat) :=
  forall t, tau <= INR t -> (t < T)%nat ->
    let escaped := exists s, tau <= INR s /\ (s < t)%nat /\ action p s <> j in
    (~ escaped -> row p t = mix exploit) /\ (escaped -> row p t = mix commitment).

(** A leader who sees the coming action k, and plays the policy's k-th mixture. *)
Definition steers (policy : list (list Q)) :=
  forall t, (t < T)%nat -> row p t = mix (nth (action p t) policy []).
End Follower.

