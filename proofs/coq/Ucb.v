(** ** A UCB follower, and the leaders that it meets

    Throughout, [t] is the number of rounds already played. *)

From Certify Require Import Game.

Section Assumptions.
Context {game : Game}.

(** Assumption 3.1, and Assumption 3.2 with a least gap. *)
Definition baits x j :=
  (1 < n)%nat /\ forall k, (k < n)%nat -> k <> j -> pay U_F x k < pay U_F x j.
Definition trails_by (gap : R) x j :=
  exists k, (k < n)%nat /\ k <> j /\ pay U_F x j + gap <= pay U_F x k.
Definition exploits (V gap : R) x j := V < pay U_L x j /\ trails_by gap x j.

(** The constraint of Appendix D's honeypot LP. That of its exploit LP is [trails_by]. *)
Definition leads_by (z : R) x j :=
  forall k, (k < n)%nat -> k <> j -> z <= pay U_F x j - pay U_F x k.

(** The most that a rival of j pays the follower. *)
Definition best_rival x j (v : R) := (exists k, (k < n)%nat /\ k <> j /\ pay U_F x k = v) /\
  forall k, (k < n)%nat -> k <> j -> pay U_F x k <= v.

(** Given these indices, the follower picks j: the largest wins, and the lowest action in a tie. *)
Definition picks (indices : nat -> R) j :=
  forall k, (k < n)%nat -> indices k <= indices j /\ ((k < j)%nat -> indices k < indices j).
End Assumptions.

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

Definition chooses j t :=
  (j < n)%nat /\ ((t < opening)%nat -> j = t) /\
  ((opening <= t)%nat -> picks (fun k => index k t) j).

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

(** Section 5's indices without noise, if the q rounds after round tau all go to j and each pays
    the follower rho: I_star q for the target j, and J k q for a rival k. *)
Section LockIn.
Context (j tau : nat) (rho : R).
Definition N_star := count j tau.
Definition M_star := count j tau * true_mean j tau.
Definition I_star (q : nat) :=
  (M_star + INR q * rho) / (N_star + INR q)
  + c p * sqrt (ln (clock (tau + q))) / sqrt (N_star + INR q).
Definition J k (q : nat) :=
  true_mean k tau + c p * sqrt (ln (clock (tau + q))) / sqrt (count k tau).

(** The hypotheses of Lemma C.3, for a length q and a bound Gamma on the rivals' indices.
    A length qualifies if it fits the horizon and meets them with some Gamma below alpha. *)
Definition closed_form (Gamma : R) (q : nat) :=
  (forall k, (k < n)%nat -> k <> j -> J k q <= Gamma) /\ rho < Gamma /\
  INR q < (M_star - Gamma * N_star) / (Gamma - rho).
Definition qualifies (alpha : R) (q : nat) :=
  (tau + q <= T)%nat /\ exists Gamma, Gamma < alpha /\ closed_form Gamma q.
End LockIn.

(** The indices of Theorem 4.3 without noise, had j taken all of the given number of rounds
    between the opening and the switch, against the mixture x. *)
Definition frozen_index x j (rounds : Z) k :=
  let extra := (if fresh then 1 else 0) + (if (j =? k)%nat then IZR rounds else 0) in
  (past_count k * past_mean k + extra * pay U_F x k) / (past_count k + extra)
  + c p * sqrt (ln (clock opening + rounds)) / sqrt (past_count k + extra).
End Follower.
