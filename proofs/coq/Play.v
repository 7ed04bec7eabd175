(** ** What holds of every play *)

From Certify Require Export Duality Ucb.

(* Brings in a lemma about plays, with its hypotheses discharged where that is easy. *)
Ltac feed H :=
  repeat match type of H with
  | ?A -> _ => let a := fresh in
      assert (a : A) by (assumption || lia || lra); specialize (H a); clear a
  end.
Tactic Notation "know" constr(lemma) := let H := fresh "K" in assert (H := lemma); feed H.

(* Hands lra the sign of one product. nra would try every pair of hypotheses. *)
Ltac times a b := assert (0 <= a * b) by (apply Rmult_le_pos; lra).

Section Plays.
Context {game : Game} {learner : Learner}.

Definition first : Z := if fresh then 1%Z else 0%Z.  (* each action's plays in the opening *)
Definition opened : Z := Z.of_nat opening.
Definition Clock (t : term) : term := Sum n past_count + 1 - lag + t.
Definition Odds : term := 4%Z * Z.of_nat n / delta.
Definition Radius (N : term) : term :=
  sigma * Sqrt (2 * Ln (Odds * Min horizon (2 * Max 1 N * Max 1 N))).

Definition Sane :=
  Is (0 <? n)%nat <&> Lt opened horizon <&> Le least_c_squared most_c_squared <&>
  Le 0 sigma <&> Le 1 Odds <&> Le 2 (Ln (Odds * 2)) <&>
  All n (fun k => if fresh then Same (past_count k) 0 else Le 1 (past_count k)).

Lemma value_Clock t : value (Clock t) = clock 0 + value t.
Proof. unfold clock. cbn. rewrite value_Sum. cbn. lra. Qed.
Lemma clock_at t : clock t = clock 0 + INR t.
Proof. unfold clock. cbn. lra. Qed.
Lemma value_Radius N : value (Radius N) = radius (value N).
Proof. unfold radius. cbn. now rewrite value_Max, <- INR_IZR_INZ. Qed.
Lemma opened_is : INR opening = opened.
Proof. apply INR_IZR_INZ. Qed.
Lemma first_range : 0 <= first <= 1.
Proof. unfold first. destruct fresh; lra. Qed.
Lemma opened_first : IZR opened = INR n * first.
Proof. rewrite <- opened_is. unfold opening, first. destruct fresh; cbn; lra. Qed.
Lemma INR_to_nat (z : Z) : 0 <= z -> INR (Z.to_nat z) = z.
Proof. intros ?%le_IZR. now rewrite INR_IZR_INZ, Z2Nat.id. Qed.

Hypothesis sane : holds Sane.

Lemma some_action : (0 < n)%nat.
Proof. apply Nat.ltb_lt, sane. Qed.
Lemma horizon_is : INR T = horizon /\ 0 <= opened /\ opened + 1 <= horizon.
Proof.
  destruct sane as (_ & H & _). cbn in H. generalize (pos_INR opening). rewrite opened_is.
  intros. split; [apply INR_to_nat; lra|]. compare_whole horizon opened; lra.
Qed.
Lemma past_range k : (k < n)%nat -> 0 <= past_count k /\ 1 <= past_count k + first.
Proof.
  destruct sane as (_ & _ & _ & _ & _ & _ & H). intros G%H. unfold first.
  destruct fresh; cbn in G; lra.
Qed.

Definition log_odds N := ln (value Odds * Rmin horizon (2 * Rmax 1 N * Rmax 1 N)).
Lemma radius_is N : radius N = sigma * sqrt (2 * log_odds N).
Proof. unfold radius, log_odds. cbn. now rewrite <- INR_IZR_INZ. Qed.
Lemma odds_range : 0 <= sigma /\ 1 <= value Odds /\ 2 <= ln (value Odds * 2) /\ 1 <= horizon.
Proof. generalize horizon_is. destruct sane as (_ & _ & _ & ? & ? & ? & _).
  now split; [|split; [|split; [|lra]]]. Qed.
Lemma share_range N : 1 <= Rmin horizon (2 * Rmax 1 N * Rmax 1 N).
Proof. generalize odds_range (Rmax_l 1 N). intros. apply Rmin_glb; nra. Qed.
Lemma log_odds_nonneg N : 0 <= log_odds N.
Proof. generalize odds_range (share_range N). intros. rewrite <- ln_1. apply ln_mono. nra. Qed.
Lemma radius_nonneg N : 0 <= radius N.
Proof. apply Rmult_le_pos; [apply odds_range|apply sqrt_pos]. Qed.
Lemma radius_mono a b : a <= b -> radius a <= radius b.
Proof.
  intros H%(Rle_max_compat_l _ _ 1). rewrite !radius_is.
  generalize odds_range (share_range a) (Rmax_l 1 a). intros.
  apply Rmult_le_compat_l, sqrt_le_1_alt, Rmult_le_compat_l, ln_mono; try lra. split; [nra|].
  apply Rmult_le_compat_l, Rle_min_compat_l; nra.
Qed.

(* The radius grows more slowly than the root of any g that outgrows ln (2 * Odds * N * N). *)
Lemma radius_ratio a b ga gb : 1 <= a <= b -> 0 < ga <= gb ->
  (forall K, 2 <= K -> (K + 2 * ln b) * ga <= (K + 2 * ln a) * gb) ->
  radius b / sqrt gb <= radius a / sqrt ga.
Proof.
  intros ab g outgrows. destruct odds_range as (? & ? & K%outgrows & ?). rewrite !radius_is.
  generalize (log_odds_nonneg a) (log_odds_nonneg b) (share_range b). intros ? ? ?.
  unfold Rdiv. rewrite !Rmult_assoc. apply Rmult_le_compat_l, ratio_of_roots; try lra.
  assert (expand : forall x, 1 <= x ->
    ln (value Odds * (2 * x * x)) = ln (value Odds * 2) + 2 * ln x).
  { intros. know (Rmult_lt_0_compat (2 * x) x). rewrite !ln_mult by lra. lra. }
  assert (top : forall s, Rmin horizon (2 * b * b) <= s -> log_odds b <= ln (value Odds * s)).
  { intros. unfold log_odds. rewrite Rmax_right in * by lra. apply ln_mono.
    split; [apply Rmult_lt_0_compat|apply Rmult_le_compat_l]; lra. }
  generalize (top _ (Rmin_l _ _)) (top _ (Rmin_r _ _)). rewrite expand by lra.
  unfold log_odds at 4. rewrite (Rmax_right 1 a) by lra.
  apply Rmin_case; [|rewrite expand by lra]; intros A B.
  - times (log_odds b) (gb - ga). times (ln (value Odds * horizon) - log_odds b) gb. lra.
  - times (ln (value Odds * 2) + 2 * ln b - log_odds b) ga. lra.
Qed.

(** There is always a valid play, so no theorem about them is empty. *)
Lemma largest_exists (f : nat -> R) size : exists j, (j <= size)%nat /\
  forall k, (k <= size)%nat -> f k <= f j /\ ((k < j)%nat -> f k < f j).
Proof.
  induction size as [|size (j & small & best)].
  - exists O. split; [easy|]. intros k ->%Nat.le_0_r. split; [lra|lia].
  - destruct (Rlt_le_dec (f j) (f (S size))); [exists (S size)|exists j]; (split; [lia|]);
      intros k H; (destruct (Nat.eq_dec k (S size)) as [->|]; [split; [lra|lia]|]).
    + destruct (best k); [lia|]. split; lra.
    + apply best; lia.
Qed.

Lemma play_exists (leader : nat -> nat -> nat -> R) :
  (forall t k, (k < n)%nat -> mixture (leader t k)) ->
  exists p, valid p /\ forall t, row p t = leader t (action p t).
Proof.
  intros mixes.
  pose (play a := Build_Play (sqrt least_c_squared) (fun t => leader t (a t)) a (fun _ => 0)).
  assert (causal : forall a b j t, (forall s, (s < t)%nat -> a s = b s) ->
    chooses (play a) j t -> chooses (play b) j t).
  { intros a b j t same. assert (E : forall k, index (play a) k t = index (play b) k t).
    { intros k. unfold index, true_mean, count, plays, tally, payoff. cbn.
      repeat first [apply sum_eq; now intros s ->%same | f_equal]. }
    intros (? & ? & H). split; [easy|split; [easy|]]. intros ? k ?. rewrite <- !E. now apply H. }
  assert (built : forall h, exists a, forall t, (t < h)%nat -> chooses (play a) (a t) t).
  { induction h as [|h [a so_far]]; [exists (fun _ => O); lia|].
    assert (exists j, chooses (play a) j h) as [j next].
    { generalize some_action. destruct (le_lt_dec opening h).
      - destruct (largest_exists (fun k => index (play a) k h) (n - 1)) as (j & ? & best).
        exists j. split; [lia|split; [lia|]]. intros ? k ?. apply best. lia.
      - exists h. split; [unfold opening in *; destruct fresh; lia|split; [easy|lia]]. }
    exists (fun t => if (t =? h)%nat then j else a t). intros t ?. apply (causal a).
    - intros s ?. destruct (Nat.eqb_spec s h); [lia|easy].
    - destruct (Nat.eqb_spec t h) as [->|]; [easy|apply so_far; lia]. }
  destruct (built T) as [a follows]. exists (play a). split; [split|easy].
  - split; [apply Rle_refl|apply sqrt_le_1_alt, sane].
  - intros t H%follows. apply mixes, H.
  - easy.
  - intros k t _ _. unfold tally at 1. rewrite (sum_eq _ _ (fun _ => 0)), sum_const.
    + rewrite Rmult_0_r, Rabs_R0. apply Rmult_le_pos; [apply radius_nonneg|apply sqrt_pos].
    + intros. now destruct (_ =? _)%nat.
Qed.

Context (p : Play) (ok : valid p).

Lemma c_nonneg : 0 <= c p.
Proof. generalize (c_in_range p ok) (sqrt_pos least_c_squared). lra. Qed.
Lemma action_small t : (t < T)%nat -> (action p t < n)%nat.
Proof. now intros [? _]%(follower_chooses p ok). Qed.
Lemma tally_next f k t :
  tally p f k (S t) = tally p f k t + if (action p t =? k)%nat then f t else 0.
Proof. easy. Qed.
Lemma plays_next k t : plays p k (S t) = plays p k t + if (action p t =? k)%nat then 1 else 0.
Proof. easy. Qed.
Lemma plays_whole k t : whole (plays p k t).
Proof. induction t; [now exists 0%Z|]. rewrite plays_next. destruct (_ =? _)%nat; auto with whole.
  Qed.
Lemma plays_grow k s t :
  (s <= t)%nat -> plays p k s <= plays p k t <= plays p k s + (INR t - INR s).
Proof. induction 1; [lra|]. rewrite plays_next, S_INR. destruct (_ =? _)%nat; lra. Qed.
Lemma plays_range k t : 0 <= plays p k t <= INR t.
Proof. generalize (plays_grow k 0 t (Nat.le_0_l t)). change (plays p k 0) with 0. cbn. lra. Qed.

Lemma sum_tally f t : (t <= T)%nat -> sum n (fun k => tally p f k t) = sum t f.
Proof.
  intros. unfold tally. rewrite sum_swap. apply sum_eq. intros s ?.
  rewrite sum_single, (proj2 (Nat.ltb_lt _ _)); [easy|apply action_small; lia].
Qed.
Lemma sum_plays t : (t <= T)%nat -> sum n (fun k => plays p k t) = INR t.
Proof. intros. unfold plays. rewrite sum_tally, sum_const by easy. lra. Qed.

Lemma tally_bound_from a f b g e k from t : (from <= t)%nat ->
  (forall s, (s < t)%nat -> action p s = k -> a * f s + b * g s <= e) ->
  a * (tally p f k t - tally p f k from) + b * (tally p g k t - tally p g k from)
  <= e * (plays p k t - plays p k from).
Proof.
  induction 1 as [|t ? IH]; intros each; [lra|]. rewrite plays_next, !tally_next.
  generalize (IH ltac:(auto)) (each t ltac:(auto)).
  destruct (Nat.eqb_spec (action p t) k) as [E|]; intros ? G; [specialize (G E)|]; lra.
Qed.
Lemma tally_bound a f b g e k t :
  (forall s, (s < t)%nat -> action p s = k -> a * f s + b * g s <= e) ->
  a * tally p f k t + b * tally p g k t <= e * plays p k t.
Proof.
  intros H%(tally_bound_from _ _ _ _ _ _ 0); [|lia]. revert H. unfold plays, tally. cbn. lra.
Qed.
Lemma tally_at_least f e k t :
  (forall s, (s < t)%nat -> action p s = k -> e <= f s) -> e * plays p k t <= tally p f k t.
Proof.
  intros each. enough (-1 * tally p f k t + 0 * tally p f k t <= - e * plays p k t) by lra.
  apply tally_bound. intros s A B. generalize (each s A B). lra.
Qed.
Lemma tally_is f e k t :
  (forall s, (s < t)%nat -> action p s = k -> f s = e) -> tally p f k t = plays p k t * e.
Proof.
  intros each. unfold plays, tally. rewrite Rmult_comm, <- sum_scale. apply sum_eq. intros s ?.
  destruct (Nat.eqb_spec (action p s) k); [rewrite each by easy|]; lra.
Qed.

Lemma last_play k t : 0 < plays p k t ->
  exists s, (s < t)%nat /\ action p s = k /\ forall f, tally p f k t = tally p f k s + f s.
Proof.
  induction t; [cbn; lra|]. rewrite plays_next.
  destruct (Nat.eqb_spec (action p t) k) as [E|E]; intros H.
  - exists t. repeat split; auto. intros. now rewrite tally_next, E, Nat.eqb_refl.
  - destruct IHt as (s & ? & ? & same); [lra|]. exists s. repeat split; auto. intros.
    rewrite tally_next, same, (proj2 (Nat.eqb_neq _ _) E). lra.
Qed.
Lemma numbered_play k (b : Z) t : 0 <= b < plays p k t ->
  exists s, (s < t)%nat /\ action p s = k /\ plays p k s = b.
Proof.
  induction t; [cbn; lra|]. rewrite plays_next. generalize (plays_whole k t). intros ? H.
  compare_whole (plays p k t) b.
  - exists t. destruct (Nat.eqb_spec (action p t) k); [|lra]. repeat split; auto.
    compare_whole b (plays p k t); lra.
  - destruct IHt as (s & ? & ?); [lra|]. exists s. auto.
Qed.

Lemma opening_early : (opening < T)%nat.
Proof. apply INR_lt. rewrite opened_is. generalize horizon_is. lra. Qed.
Lemma plays_opening k : (k < n)%nat -> plays p k opening = first.
Proof.
  intros small. unfold plays, tally.
  rewrite (sum_eq _ _ (fun s => if (k =? s)%nat then 1 else 0)), sum_single.
  - unfold opening, first. destruct fresh; [now rewrite (proj2 (Nat.ltb_lt _ _))|easy].
  - intros s early. destruct (follower_chooses p ok s) as (_ & H & _);
      [generalize opening_early; lia|now rewrite H, Nat.eqb_sym].
Qed.
Lemma plays_after k t : (k < n)%nat -> (opening <= t)%nat ->
  first <= plays p k t <= first + INR t - opened.
Proof. intros ? H%(plays_grow k). rewrite plays_opening, opened_is in H by easy. lra. Qed.
Lemma count_positive k t : (k < n)%nat -> (opening <= t)%nat -> 1 <= count p k t.
Proof. intros A B. generalize (plays_after k t A B) (past_range k A). unfold count. lra. Qed.
Lemma sum_counts t : (t <= T)%nat -> sum n (fun k => count p k t) = clock t - 1 + lag.
Proof. intros. unfold count, clock. rewrite sum_plus, sum_plays by easy. lra. Qed.
Lemma count_below k t : (k < n)%nat -> (opening <= t <= T)%nat -> count p k t + 1 <= clock t.
Proof.
  intros small [late early].
  assert (H : sum n (fun _ => 1) + (count p k t - 1) <= sum n (fun k => count p k t)).
  { apply sum_le_but with k; [easy|lra|]. intros. now apply count_positive. }
  rewrite sum_counts, sum_const in H by easy. enough (lag + 1 <= INR n) by lra.
  generalize (le_INR _ _ some_action). unfold lag.
  destruct counts_pulls, (Nat.ltb_spec 1 n) as [G%le_INR|]; cbn in *; lra.
Qed.
Lemma clock_start : 2 <= clock 0 + opened.
Proof.
  generalize (count_below 0 opening some_action) (count_positive 0 opening some_action (le_n _)).
  rewrite clock_at, opened_is. intros H. generalize opening_early. intros.
  specialize (H ltac:(lia)). lra.
Qed.

Lemma noise_within k t N : (k < n)%nat -> (t <= T)%nat -> plays p k t <= N ->
  - (radius N * sqrt (plays p k t)) <= tally p (noise p) k t <= radius N * sqrt (plays p k t).
Proof.
  intros A B ?%radius_mono. generalize (noise_is_small p ok k t A B) (sqrt_pos (plays p k t)).
  unfold Rabs. destruct Rcase_abs; nra.
Qed.
Lemma played_leads k t : (k < n)%nat -> (opening <= t < T)%nat ->
  index p k t <= index p (action p t) t /\
  ((k < action p t)%nat -> index p k t < index p (action p t) t).
Proof. intros ? [? (_ & _ & H)%(follower_chooses p ok)]. now apply H. Qed.
Lemma played_is_picked f j t : (j < n)%nat -> (opening <= t < T)%nat ->
  (forall k, (k < n)%nat -> index p k t = f k) -> action p t = j <-> picks f j.
Proof.
  intros small late same. know (action_small t). split.
  - intros <- k ?. rewrite <- !same by easy. now apply played_leads.
  - intros picked. destruct (picked (action p t)) as [? lower], (played_leads j t) as [? higher];
      try easy.
    rewrite <- !same in * by easy.
    destruct (lt_eq_lt_dec (action p t) j) as [[?%lower|]|?%higher]; [lra|easy|lra].
Qed.

Lemma index_exact k t : sigma = 0 :> R -> (k < n)%nat -> (t <= T)%nat ->
  index p k t = true_mean p k t + c p * sqrt (ln (clock t)) / sqrt (count p k t).
Proof.
  intros silent small early. generalize (noise_is_small p ok k t small early).
  unfold radius, index, Rabs. rewrite silent. intros H.
  replace (tally p (noise p) k t) with 0; [|destruct Rcase_abs in H]; lra.
Qed.

(** Lemma C.3's hypotheses hold for every shorter length too. *)
Lemma J_rises tau k a b : 0 < clock tau -> (a <= b)%nat -> J p tau k a <= J p tau k b.
Proof.
  intros ? ?%le_INR. apply Rplus_le_compat_l, Rmult_le_compat_r.
  - destruct (sqrt_pos (count p k tau)) as [?%Rinv_0_lt_compat| <-]; [|rewrite Rinv_0]; lra.
  - apply Rmult_le_compat_l, root_ln_mono; [apply c_nonneg|]. know (pos_INR a).
    unfold clock in *. rewrite !plus_INR. lra.
Qed.
Lemma closed_form_shorter j tau rho Gamma a b : 0 < clock tau -> (a <= b)%nat ->
  closed_form p j tau rho Gamma b -> closed_form p j tau rho Gamma a.
Proof.
  intros ? shorter (rivals & ? & ?). know (le_INR _ _ shorter). split; [|lra].
  intros k ? ?. apply Rle_trans with (J p tau k b); [now apply J_rises|auto].
Qed.
Lemma below_threshold (q M N Gamma rho : R) : 0 < N + q -> rho < Gamma ->
  q < (M - Gamma * N) / (Gamma - rho) <-> Gamma < (M + q * rho) / (N + q).
Proof.
  intros. know (div_back (M - Gamma * N) (Gamma - rho)). know (div_back (M + q * rho) (N + q)).
  split; intros; nra.
Qed.
End Plays.
#[global] Hint Resolve plays_whole : whole.
