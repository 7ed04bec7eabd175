(** ** The lock-in *)

From Certify Require Export Play.

(** An action has been played b times against the honeypot and q times against the exploit. *)
Record Box := { least_b : Z; most_b : Z; least_q : Z; most_q : Z }.
Definition baited (low high : Z) := Build_Box low high 0 0.

(** Stretches of these lengths cover start <= z < stop, and f holds of each one's ends. *)
Fixpoint Over (f : Z -> Z -> check) (start : Z) (lengths : list Z) (stop : Z) :=
  match lengths with
  | [] => Le stop start
  | size :: rest => f start (start + size - 1)%Z <&> Over f (start + size) rest stop
  end.
Lemma Over_sound f lengths stop x : whole x -> forall start, holds (Over f start lengths stop) ->
  start <= x < stop -> exists a b : Z, a <= x <= b /\ holds (f a b).
Proof.
  intros W. induction lengths as [|size rest IH]; cbn; intros start H ?; [lra|].
  destruct H as [here later]. compare_whole (start + size)%Z x; [apply (IH _ later); lra|].
  exists start, (start + size - 1)%Z. rewrite minus_IZR. split; [lra|easy].
Qed.

Section Attack.
Context {game : Game} {learner : Learner} (j : nat) (honeypot exploit : list Q) (tau : Z).

Definition Mean k (b q : Z) : term :=
  (past_count k * past_mean k + b * Pay U_F honeypot k + q * Pay U_F exploit k)
  / (past_count k + b + q).
Definition Corners (f : Z -> Z -> term) B :=
  Min (Min (f (least_b B) (least_q B)) (f (least_b B) (most_q B)))
      (Min (f (most_b B) (least_q B)) (f (most_b B) (most_q B))).
Definition fewest B := (least_b B + least_q B)%Z.
Definition most B := (most_b B + most_q B)%Z.
Definition Error k B : term :=
  let wide := (Radius (most B) * Sqrt (most B) / (past_count k + fewest B))%term in
  if (0 <? fewest B)%Z then Min wide (Radius (fewest B) / Sqrt (fewest B)) else wide.
Definition Lower k B : term := Corners (Mean k) B - Error k B.
Definition Upper k B : term := - Corners (fun b q => - Mean k b q)%term B + Error k B.
Definition Bonus (c_squared : Q) k (plays t : Z) : term :=
  Sqrt c_squared * Sqrt (Ln (Clock t)) / Sqrt (past_count k + plays).
Definition Fits B := Le first (least_b B) <&> Le 0 (least_q B).
Definition Above a A ta k K tk :=
  let at_c c2 := Lt (Upper k K + Bonus c2 k (fewest K) tk) (Lower a A + Bonus c2 a (most A) ta) in
  Fits A <&> Fits K <&> Le opened ta <&> at_c least_c_squared <&> at_c most_c_squared.
Definition Beats a A (ta : Z) k K (tk : Z) :=
  Is (a <? k)%nat <&> Same ta tk <&> Same (past_count a + most A) (past_count k + fewest K) <&>
  Fits A <&> Fits K <&> Le opened ta <&> Le (Upper k K) (Lower a A)
  <|> Above a A ta k K tk.
Definition Others a f := All n (fun k => Is (k =? a)%nat <|> f k).

(** Without noise and with one c, the follower's path through the honeypot is known. *)
Fixpoint Path (final : list Z) (played : list Z) (t : Z) (runs : list (nat * Z)) :=
  match runs with
  | [] => Same t tau <&> All n (fun k => Same (counted played k) (counted final k))
  | (a, size) :: rest =>
    let P := counted played in let last := (t + size - 1)%Z in
    Is (a <? n)%nat <&> Le 0 size <&> Le (t + size) tau <&>
    Others a (fun k => Beats a (baited (P a) (P a + size - 1)) last k (baited (P k) (P k)) last) <&>
    Path final (map (fun k => if (a =? k)%nat then P k + size else P k)%Z (seq 0 n)) (t + size) rest
  end.
Definition Follows final runs := Path final (map (fun _ => first) (seq 0 n)) opened runs.

(** Otherwise each action's plays are boxed in. [caps] sums the rivals' upper ends. *)
Definition Capped k (cap caps start stop : Z) :=
  let others := (opened - 2 * first + cap)%Z in
  let stop := Z.min stop (tau - 1 - others) in
  Lt stop start <|>
  Beats j (baited start stop) (stop + others) k (baited cap cap) (Z.min (tau - 1) (stop + caps)).
Definition Forced k (sure caps : Z) :=
  let before := (tau - caps - 1)%Z in
  let leads t := Above k (baited first (sure - 1)) t j (baited before before) t in
  Le sure first <|> leads (before + opened - first)%Z <&> leads (tau - 1)%Z.
Definition Explores (low high : list Z) (caps : Z) lengths :=
  Same (Sum n (counted high) - counted high j) caps <&>
  Others j (fun k => Le first (counted high k) <&> Forced k (counted low k) caps <&>
    Over (Capped k (counted high k) caps) first lengths (first + tau - opened)) <&>
  (Le (counted low j) first <|> Le (counted low j) (tau - caps)) <&>
  Le (tau - (Sum n (counted low) - counted low j)) (counted high j).

Definition trapped low high k := Build_Box (counted low k) (counted high k).
Definition Locks low high lengths (rounds : Z) :=
  Le 0 rounds <&> Le (tau + rounds) horizon <&>
  Over (fun a b => Others j (fun k =>
    Beats j (trapped low high j a b) (tau + b) k (trapped low high k 0 0) (tau + b)))
      0 lengths rounds.
(* The middle test passes over a rival with the target's own index, on which intervals would try
   every precision in vain. *)
Definition Escapes low high (rounds : Z) :=
  Lt (tau + rounds) horizon <&> Any n (fun k =>
    let K := trapped low high k 0 0 in let A := trapped low high j rounds rounds in
    Is (negb (k =? j)%nat) <&>
    (Is ((k <? j)%nat || negb (past_count k + most K =? past_count j + fewest A)%Z) <|>
     Lt (Upper j A) (Lower k K)) <&>
    Beats k K (tau + rounds) j A (tau + rounds)).
Definition Planned :=
  Is (j <? n)%nat <&> Le opened tau <&> Le tau horizon <&> Mixture m honeypot <&> Mixture m exploit.

Context (sane : holds Sane) (planned : holds Planned).

Lemma attack_exists rounds : exists p, valid p /\ attacks p honeypot exploit tau rounds.
Proof.
  destruct (play_exists sane (fun t _ => mix (if Rlt_dec (INR t) tau then honeypot else exploit)))
    as (p & ok & rows).
  - intros. destruct Rlt_dec; apply Mixture_sound, planned.
  - exists p. split; [easy|]. intros t. rewrite rows. destruct Rlt_dec; split; intros; easy || lra.
Qed.

Context (rounds : Z) (p : Play) (ok : valid p) (attack : attacks p honeypot exploit tau rounds).
Let switch := Z.to_nat tau.

Lemma switch_is : INR switch = tau /\ (opening <= switch <= T)%nat /\ (j < n)%nat.
Proof.
  destruct planned as (?%Nat.ltb_lt & A & B & _). cbn in A, B. know (horizon_is sane).
  assert (INR switch = tau) by (apply INR_to_nat; lra).
  repeat split; try easy; apply INR_le; rewrite ?opened_is; lra.
Qed.

Definition has k t (b q : R) := plays p k t = b + q /\
  tally p (payoff p U_F) k t = b * pay U_F (mix honeypot) k + q * pay U_F (mix exploit) k.
Definition inside k t B := exists b q,
  has k t b q /\ least_b B <= b <= most_b B /\ least_q B <= q <= most_q B.

Lemma has_bait k t : (t <= switch)%nat -> has k t (plays p k t) 0.
Proof.
  intros early. split; [lra|]. rewrite (tally_is p _ (pay U_F (mix honeypot) k)); [lra|].
  intros s ? <-. unfold payoff. rewrite (proj1 (attack s)); [easy|].
  rewrite <- (proj1 switch_is). apply lt_INR. lia.
Qed.
Lemma inside_bait k t (low high : Z) :
  (t <= switch)%nat -> low <= plays p k t <= high -> inside k t (baited low high).
Proof. intros. exists (plays p k t), 0. split; [now apply has_bait|cbn; lra]. Qed.

Lemma corners_sound (f : Z -> Z -> term) (total slope_b slope_q past b q : R) B :
  (forall x y, value (f x y) = (total + x * slope_b + y * slope_q) / (past + x + y)) ->
  0 < past + least_b B + least_q B -> least_b B <= b <= most_b B -> least_q B <= q <= most_q B ->
  value (Corners f B) <= (total + b * slope_b + q * slope_q) / (past + b + q).
Proof.
  intros shape positive in_b in_q. set (v := value (Corners f B)).
  assert (corner : forall x y : Z, v <= value (f x y) -> least_b B <= x -> least_q B <= y ->
    0 <= total - v * past + x * (slope_b - v) + y * (slope_q - v)).
  { intros x y. rewrite shape. intros.
    know (div_back (total + x * slope_b + y * slope_q) (past + x + y)).
    times ((total + x * slope_b + y * slope_q) / (past + x + y) - v) (past + x + y). lra. }
  assert (edge : forall x : Z, v <= Rmin (value (f x (least_q B))) (value (f x (most_q B))) ->
    least_b B <= x -> 0 <= total - v * past + x * (slope_b - v) + q * (slope_q - v)).
  { intros x H ?. apply (linear_within _ _ _ _ _ in_q); apply corner; try lra;
      apply (Rle_trans _ _ _ H); [apply Rmin_l|apply Rmin_r]. }
  generalize (edge (least_b B) (Rmin_l _ _) ltac:(lra)) (edge (most_b B) (Rmin_r _ _) ltac:(lra)).
  intros. apply le_div; [lra|].
  destruct (Rle_dec v slope_b);
    [times (b - least_b B) (slope_b - v)|times (most_b B - b) (v - slope_b)]; lra.
Qed.

Lemma error_sound k t B : (k < n)%nat -> (t <= T)%nat -> first <= fewest B ->
  fewest B <= plays p k t <= most B ->
  - value (Error k B) <= tally p (noise p) k t / count p k t <= value (Error k B).
Proof.
  intros small early ? box. know (past_range sane k). know first_range.
  know (noise_within sane p ok k t (plays p k t)).
  set (e := radius (plays p k t) * sqrt (plays p k t)) in *.
  assert (C : count p k t = past_count k + plays p k t) by easy.
  assert (0 <= e) by (apply Rmult_le_pos; [now apply radius_nonneg|apply sqrt_pos]).
  enough (G : e / count p k t <= value (Error k B)).
  { know (div_back e (count p k t)). split; [apply le_div|apply div_le]; nra. }
  assert (wide : e <= radius (most B) * sqrt (most B)).
  { apply Rmult_le_compat; auto using radius_nonneg, sqrt_pos;
      [now apply radius_mono|now apply sqrt_le_1_alt]. }
  unfold Error. destruct (Z.ltb_spec 0 (fewest B)) as [L|]; cbn [value]; rewrite !value_Radius;
    cbn [value]; [apply Rmin_glb|]; try (apply div_mono; lra).
  assert (1 <= fewest B) by (apply IZR_le; lia).
  apply Rle_trans with (radius (plays p k t) / sqrt (plays p k t)).
  - apply Rle_trans with (e / plays p k t); [apply div_mono; lra|]. right. unfold e.
    know (root_pos (plays p k t)). rewrite <- (sqrt_sqrt (plays p k t)) at 3 by lra. field. lra.
  - apply radius_ratio; try easy; try lra. intros ? ?.
    know (ln_tangent (fewest B) (plays p k t)). know (ln_mono 1 (fewest B)). rewrite ln_1 in *. nra.
Qed.

Lemma level_sound k t B : (k < n)%nat -> (t <= T)%nat -> holds (Fits B) -> inside k t B ->
  first <= fewest B /\ fewest B <= plays p k t <= most B /\
  value (Lower k B) <= true_mean p k t + tally p (noise p) k t / count p k t <= value (Upper k B).
Proof.
  intros small early [F G] (b & q & [N S] & in_b & in_q). cbn in F, G. know (past_range sane k).
  assert (first <= fewest B /\ fewest B <= plays p k t <= most B) as [? ?]
    by (unfold fewest, most; rewrite !plus_IZR; lra).
  know (error_sound k t B). do 2 (split; [easy|]). unfold Lower, Upper. cbn [value].
  enough (value (Corners (Mean k) B) <= true_mean p k t /\
    value (Corners (fun b q => - Mean k b q)%term B) <= - true_mean p k t) by lra.
  unfold true_mean, count. rewrite N, S, <- !Rplus_assoc. split.
  - apply corners_sound; try lra. intros. cbn. now rewrite !value_Pay.
  - eapply Rle_trans; [apply (corners_sound _ (- (past_count k * past_mean k))
      (- pay U_F (mix honeypot) k) (- pay U_F (mix exploit) k) (past_count k) b q)|]; try lra.
    intros. cbn. rewrite !value_Pay. lra.
Qed.

Definition spread k (plays : Z) (t : R) := sqrt (ln (clock 0 + t)) / sqrt (past_count k + plays).

(* A bonus falls while its action is played, though the clock runs on. *)
Lemma index_above k t B x : (k < n)%nat -> (opening <= t <= T)%nat -> holds (Fits B) ->
  inside k t B -> opened <= x <= INR t + (most B - plays p k t) ->
  value (Lower k B) + c p * spread k (most B) x <= index p k t.
Proof.
  intros small late fits within X. destruct (level_sound k t B) as (? & ? & ?); try easy.
  know (c_nonneg p ok). know (clock_start sane p ok). know (count_below sane p ok k t).
  know (count_positive sane p ok k t). know (clock_at t). unfold index.
  enough (spread k (most B) x <= sqrt (ln (clock t)) / sqrt (count p k t)) by nra.
  know (ln_half (clock t)). know (ln_half (clock 0 + x)).
  know (ln_tangent (clock t) (clock 0 + x)). know (ln_tangent (clock t) 1). rewrite ln_1 in *.
  assert (C : count p k t = past_count k + plays p k t) by easy.
  apply ratio_of_roots; try lra. apply Rmult_le_reg_l with (clock t); [lra|].
  times (count p k t) (most B - plays p k t - clock t * (ln (clock 0 + x) - ln (clock t))).
  times (clock t * ln (clock t) - count p k t) (most B - plays p k t).
  replace (past_count k + most B) with (count p k t + (most B - plays p k t)) by lra. lra.
Qed.

Lemma index_below k t B x : (k < n)%nat -> (opening <= t <= T)%nat -> holds (Fits B) ->
  inside k t B -> INR t <= x -> index p k t <= value (Upper k B) + c p * spread k (fewest B) x.
Proof.
  intros small late fits within X. destruct (level_sound k t B) as (? & ? & ?); try easy.
  know (c_nonneg p ok). know (count_below sane p ok k t). know (count_positive sane p ok k t).
  know (clock_at t). know (past_range sane k). unfold index.
  enough (sqrt (ln (clock t)) / sqrt (count p k t) <= spread k (fewest B) x) by nra.
  know (root_pos (past_count k + fewest B)).
  apply div_mono; [apply sqrt_pos|apply root_ln_mono; lra|split; [lra|]].
  apply sqrt_le_1_alt. unfold count. lra.
Qed.

Lemma Above_sound a A ta k K tk : holds (Above a A ta k K tk) ->
  value (Upper k K) + c p * spread k (fewest K) tk < value (Lower a A) + c p * spread a (most A) ta.
Proof.
  intros (_ & _ & _ & low & high). unfold Bonus in *. cbn [holds value] in low, high.
  rewrite !value_Clock in *. cbn [value] in low, high.
  enough (0 < value (Lower a A) - value (Upper k K)
    + c p * (spread a (most A) ta - spread k (fewest K) tk)) by lra.
  apply (linear_between _ _ _ _ _ (c_in_range p ok)); unfold spread; lra.
Qed.

Lemma Beats_sound a A ta k K tk t : holds (Beats a A ta k K tk) ->
  (a < n)%nat -> (k < n)%nat -> (opening <= t < T)%nat -> inside a t A -> inside k t K ->
  ta <= INR t + (most A - plays p a t) -> INR t <= tk -> action p t <> k.
Proof.
  intros H ? ? ? ? ? ? ? chosen. know (played_leads p ok a t). rewrite chosen in *.
  assert (holds (Fits A) /\ holds (Fits K) /\ opened <= ta) as (? & ? & ?)
    by (destruct H as [H|H]; repeat split; apply H).
  know (index_above a t A ta). know (index_below k t K tk).
  destruct H as [(?%Nat.ltb_lt & E%holds_Same & N%holds_Same & _ & _ & _ & L)|?%Above_sound];
    [|lra].
  cbn [holds value] in E, N, L. unfold spread in *. rewrite E, N in *.
  enough (index p a t < index p k t) by lra. tauto.
Qed.

Lemma Others_sound a f k : holds (Others a f) -> (k < n)%nat -> k <> a -> holds (f k).
Proof. intros H small other. now destruct (H k small) as [?%Nat.eqb_eq|]. Qed.
Lemma counted_map f k : (k < n)%nat -> counted (map f (seq 0 n)) k = f k.
Proof.
  intros. unfold counted. rewrite (nth_indep _ _ (f O)) by now rewrite map_length, seq_length.
  now rewrite map_nth, seq_nth.
Qed.
Ltac push := unfold most, fewest; cbn [most_b most_q least_b least_q baited trapped];
  repeat rewrite ?plus_IZR, ?minus_IZR, ?mult_IZR, ?plus_INR, ?S_INR.
Ltac numbers := repeat rewrite ?plus_IZR, ?plus_INR, ?S_INR in *.

Definition boxed low high :=
  forall k, (k < n)%nat -> counted low k <= plays p k switch <= counted high k.

Lemma Path_sound final runs : forall played (from : Z) t, holds (Path final played from runs) ->
  INR t = from -> (opening <= t)%nat ->
  (forall k, (k < n)%nat -> plays p k t = counted played k) -> boxed final final.
Proof.
  destruct switch_is as (S & ? & _).
  induction runs as [|[a size] rest IH]; intros played from t path now late known.
  - destruct path as [E%holds_Same same]. cbn in E. intros k small.
    replace switch with t by (apply INR_eq; lra). generalize (known k small) (same k small). cbn.
    lra.
  - destruct path as (?%Nat.ltb_lt & L & fits & leads & path). cbn in L, fits.
    know (INR_to_nat size).
    assert (run : forall d, INR d <= size -> forall k, (k < n)%nat ->
      plays p k (t + d) = counted played k + if (a =? k)%nat then INR d else 0).
    { induction d as [|d IHd]; intros D k small.
      { rewrite Nat.add_0_r, known by easy. destruct (_ =? _)%nat; cbn; lra. }
      rewrite S_INR in *. feed IHd. know (pos_INR d).
      assert (t + d < switch)%nat by (apply INR_lt; push; lra).
      rewrite Nat.add_succ_r, plays_next, IHd by easy.
      enough (action p (t + d) = a) as -> by (destruct (_ =? _)%nat; lra).
      know (action_small p ok (t + d)). apply NNPP. intros other.
      generalize (IHd a ltac:(easy)) (IHd (action p (t + d)) ltac:(easy)).
      rewrite Nat.eqb_refl, (proj2 (Nat.eqb_neq a _)) by auto. intros.
      apply (Beats_sound _ _ _ _ _ _ (t + d) (Others_sound _ _ (action p (t + d)) leads ltac:(easy)
        other));
        try apply inside_bait; try lia; push; lra. }
    apply (IH _ _ (t + Z.to_nat size)%nat path); [push; lra|lia|].
    intros k small. rewrite run, counted_map by (easy || lra). destruct (_ =? _)%nat; push; lra.
Qed.
Lemma Follows_sound final runs : holds (Follows final runs) -> boxed final final.
Proof.
  intros H. apply (Path_sound _ _ _ _ opening H opened_is (le_n _)). intros.
  now rewrite counted_map, plays_opening.
Qed.

Lemma rivals_at_most t (cap : nat -> R) : (t <= T)%nat ->
  (forall k, (k < n)%nat -> k <> j -> plays p k t <= cap k) ->
  INR t - plays p j t <= sum n cap - cap j.
Proof.
  intros ? caps. rewrite <- (sum_plays p ok) by easy.
  generalize (sum_le_but n j (cap j - plays p j t) (fun k => plays p k t) cap
    (proj2 (proj2 switch_is)) ltac:(lra) caps). lra.
Qed.
Lemma rivals_at_least t (sure : nat -> R) : (t <= T)%nat ->
  (forall k, (k < n)%nat -> k <> j -> sure k <= plays p k t) ->
  sum n sure - sure j <= INR t - plays p j t.
Proof.
  intros ? sures. rewrite <- (sum_plays p ok) by easy.
  generalize (sum_le_but n j (plays p j t - sure j) sure (fun k => plays p k t)
    (proj2 (proj2 switch_is)) ltac:(lra) sures). lra.
Qed.
Lemma two_actions k t : (k < n)%nat -> k <> j -> (opening <= t <= T)%nat ->
  plays p j t + plays p k t + opened - 2 * first <= INR t.
Proof.
  intros small other late.
  generalize (rivals_at_least t (fun i => first + if (k =? i)%nat then plays p k t - first else 0)).
  rewrite sum_plus, sum_const, sum_single, opened_first, (proj2 (Nat.ltb_lt _ _)),
    (proj2 (Nat.eqb_neq k j)) by easy.
  intros H. lapply (H (proj2 late)); [lra|]. intros i ? _. know (plays_after sane p ok i t).
  destruct (Nat.eqb_spec k i) as [->|]; lra.
Qed.
Lemma IZR_min a b : IZR (Z.min a b) = Rmin a b.
Proof.
  destruct (Z.min_spec a b) as [[?%IZR_lt ->]|[?%IZR_le ->]];
    [rewrite Rmin_left|rewrite Rmin_right]; lra.
Qed.

Lemma Explores_sound low high caps lengths : holds (Explores low high caps lengths) ->
  boxed low high.
Proof.
  intros (C%holds_Same & rivals & own_low & own_high). destruct switch_is as (S & ? & ?).
  cbn in C, own_low, own_high. rewrite value_Sum in *. cbn in C, own_high. know first_range.
  assert (capped : forall t, (opening <= t)%nat -> (t <= switch)%nat ->
    forall k, (k < n)%nat -> k <> j -> plays p k t <= counted high k).
  { induction 1 as [|t late IH]; intros early k small other;
      destruct (Others_sound _ _ k rivals small other) as (? & _ & stretches).
    { now rewrite plays_opening. }
    feed IH. know (IH k). rewrite plays_next.
    destruct (Nat.eqb_spec (action p t) k) as [chosen|]; [|lra].
    compare_whole (counted high k) (plays p k t); [exfalso|lra].
    know (rivals_at_most t (counted high)). know (two_actions k t).
    know (plays_after sane p ok j t). know (le_INR _ _ early). rewrite S_INR in *.
    destruct (Over_sound _ _ _ (plays p j t) (plays_whole _ _ _) _ stretches) as (a & b & ? & G);
      [push; lra|].
    unfold Capped in G. set (stop := Z.min b _) in G.
    assert (plays p j t <= stop) by (unfold stop; rewrite IZR_min; push; apply Rmin_glb; lra).
    destruct G as [G|G]; [cbn [holds value] in G; lra|].
    apply (Beats_sound _ _ _ _ _ _ t G); try apply inside_bait; try lia;
      try (rewrite (IZR_min (tau - 1)); apply Rmin_glb); push; lra. }
  specialize (capped switch ltac:(lia) (le_n _)). know (rivals_at_most switch (counted high)).
  assert (forced : forall k, (k < n)%nat -> k <> j -> counted low k <= plays p k switch).
  { intros k small other. know (plays_after sane p ok k switch).
    destruct (Others_sound _ _ k rivals small other) as (_ & [G|[soon late]] & _); [cbn in G; lra|].
    compare_whole (counted low k) (plays p k switch); [easy|exfalso].
    set (before := (tau - caps - 1)%Z) in *.
    assert (B : IZR before = tau - caps - 1) by (unfold before; now push).
    assert (first <= before) by apply soon.
    destruct (numbered_play p j before switch) as (t & ? & chosen & N); [lra|].
    assert (opening <= t)%nat.
    { apply Nat.nlt_ge. intros G. generalize (plays_grow p j (Datatypes.S t) opening G).
      rewrite plays_next, chosen, Nat.eqb_refl, plays_opening by easy. lra. }
    know (played_leads p ok k t). rewrite chosen in *. know (plays_after sane p ok k t).
    know (plays_after sane p ok j t). know (plays_grow p k t switch).
    know (le_INR (Datatypes.S t) switch). rewrite S_INR in *.
    know (clock_start sane p ok).
    set (A := baited first (counted low k - 1)) in *. set (J := baited before before) in *.
    assert (inside k t A) by (apply inside_bait; [lia|push; lra]).
    assert (inside j t J) by (apply inside_bait; [lia|lra]).
    assert (holds (Fits A) /\ holds (Fits J)) as [? ?] by (split; apply soon).
    assert (plays p k t <= most A) by (unfold A; push; lra).
    know (index_above k t A (INR t)). know (index_below j t J (INR t)).
    apply Above_sound in soon, late. unfold spread in *.
    enough (0 < value (Lower k A) - value (Upper j J) + sqrt (ln (clock 0 + INR t)) *
      (c p / sqrt (past_count k + most A) - c p / sqrt (past_count j + fewest J))) by lra.
    apply linear_between with (sqrt (ln (clock 0 + (before + opened - first)%Z)))
      (sqrt (ln (clock 0 + (tau - 1)%Z))); [|lra|lra].
    split; apply root_ln_mono; push; lra. }
  intros k small. destruct (Nat.eq_dec k j) as [->|]; [|auto].
  know (rivals_at_least switch (counted low)). know (plays_after sane p ok j switch).
  lra.
Qed.

Section Locked.
Context {low high lengths} (box : boxed low high) (locks : holds (Locks low high lengths rounds)).

Definition after_trap d := forall k, (k < n)%nat ->
  has k (switch + d) (plays p k switch) (if (j =? k)%nat then INR d else 0).

Lemma inside_trap d : after_trap d ->
  (forall a b : Z, a <= INR d <= b -> inside j (switch + d) (trapped low high j a b)) /\
  (forall k, (k < n)%nat -> k <> j -> inside k (switch + d) (trapped low high k 0 0)).
Proof.
  destruct switch_is as (_ & _ & ?). intros state. split; [intros a b ?|intros k ? ?].
  - do 2 eexists. split; [now apply state|]. rewrite Nat.eqb_refl. split; [now apply box|easy].
  - do 2 eexists. split; [now apply state|]. rewrite (proj2 (Nat.eqb_neq j k)) by auto.
    split; [now apply box|cbn; lra].
Qed.

Lemma stays d : after_trap d -> INR d < rounds -> action p (switch + d) = j.
Proof.
  intros state D. destruct switch_is as (S & ? & ?), locks as (_ & L & stretches). cbn in L.
  know (horizon_is sane). know (pos_INR d).
  assert (switch + d < T)%nat by (apply INR_lt; push; lra).
  destruct (Over_sound _ _ _ (INR d) (whole_INR _) _ stretches) as (a & b & ? & G); [lra|].
  know (action_small p ok (switch + d)). apply NNPP. intros other.
  destruct (inside_trap d state) as [own rival], (state j) as [N _]; [easy|].
  rewrite Nat.eqb_refl in N. know (box j).
  apply (Beats_sound _ _ _ _ _ _ (switch + d) (Others_sound _ _ (action p (switch + d))
    G ltac:(easy) other));
    auto; try lia; push; lra.
Qed.

Lemma trap_state d : INR d <= rounds -> after_trap d.
Proof.
  destruct switch_is as (S & _). induction d as [|d IH]; intros D k small.
  - rewrite Nat.add_0_r. destruct (_ =? _)%nat; now apply has_bait.
  - rewrite S_INR in *. feed IH. destruct (IH k small) as [N M]. know (pos_INR d). unfold has.
    rewrite Nat.add_succ_r, plays_next, tally_next, N, M. unfold payoff.
    rewrite (stays d IH), (proj2 (attack _)) by (push; lra).
    destruct (Nat.eqb_spec j k) as [->|]; lra.
Qed.

Lemma locked t : tau <= INR t < tau + rounds -> action p t = j.
Proof.
  destruct switch_is as (S & _). intros H. assert (switch <= t)%nat by (apply INR_le; lra).
  replace t with (switch + (t - switch))%nat in * by lia. numbers.
  apply stays; [apply trap_state|]; lra.
Qed.

Lemma locked_leads t : tau <= INR t < tau + rounds ->
  action p t = j /\ forall k, (k < n)%nat -> index p k t <= index p j t.
Proof.
  intros H. rewrite <- (locked t H). split; [easy|]. intros k small.
  apply (played_leads p ok k t small).
  destruct switch_is as (S & ? & _), locks as (_ & L & _). cbn in L. know (horizon_is sane).
  assert (switch <= t)%nat by (apply INR_le; lra). split; [lia|apply INR_lt; lra].
Qed.

Lemma escapes : holds (Escapes low high rounds) -> forall t, INR t = tau + rounds ->
  action p t <> j.
Proof.
  intros (L & k & small & G) t now. destruct switch_is as (S & ? & ?), locks as (P & _).
  cbn in L, P.
  know (horizon_is sane). assert (t < T)%nat by (apply INR_lt; lra).
  assert (switch <= t)%nat by (apply INR_le; lra).
  replace t with (switch + (t - switch))%nat in * by lia. set (d := (t - switch)%nat) in *. numbers.
  assert (state := trap_state d ltac:(lra)). destruct (inside_trap d state) as [own rival].
  destruct G as (other%Bool.negb_true_iff%Nat.eqb_neq & _ & G), (state k small) as [N _].
  rewrite (proj2 (Nat.eqb_neq j k)) in N by auto. know (box k).
  apply (Beats_sound _ _ _ _ _ _ _ G); auto; try lia; try apply own; push; lra.
Qed.

Lemma earns (h_min l_star : R) : is_least n (pay U_L (mix honeypot)) h_min ->
  pay U_L (mix exploit) j = l_star ->
  forall t, INR t = tau + rounds -> tau * h_min + rounds * l_star <= total p U_L t.
Proof.
  intros [_ worst] <-. destruct switch_is as (S & ? & ?), locks as (P & _). cbn in P.
  assert (early : forall t, (t <= switch)%nat -> INR t * h_min <= total p U_L t).
  { intros t ?. rewrite <- sum_const. apply sum_le. intros s ?. unfold payoff.
    rewrite (proj1 (attack s)) by (rewrite <- S; apply lt_INR; lia).
    apply worst, (action_small p ok). lia. }
  assert (late : forall t, (switch <= t)%nat -> INR t <= tau + rounds ->
    tau * h_min + (INR t - tau) * pay U_L (mix exploit) j <= total p U_L t).
  { induction 1 as [|t after%le_INR IH]; intros; [know (early switch); nra|]. rewrite S_INR in *.
    feed IH. change (total p U_L (Datatypes.S t)) with (total p U_L t + payoff p U_L t).
    unfold payoff. rewrite locked, (proj2 (attack t)) by lra. lra. }
  intros t now. generalize (late t ltac:(apply INR_le; lra)). rewrite now. lra.
Qed.

(** The first round after the lock-in is an exploit round too. A follower that is not known to
    leave in it may stay on for a while. *)
Definition Reverts commitment (h_min l_star at_escape later at_least : Q) :=
  let left := (horizon - tau - rounds)%term in let prefix := (tau * h_min + rounds * l_star)%term in
  Le left 0 <&> Le at_least prefix <|>
  Lt 0 left <&> Le at_least (prefix + at_escape + (left - 1) * later) <&>
  All n (fun k => Le at_escape (Pay U_L exploit k) <&> Le later (Pay U_L commitment k)) <&>
  (Le later l_star <|> Escapes low high rounds).

Lemma reverting commitment (h_min l_star at_escape later at_least : Q) :
  is_least n (pay U_L (mix honeypot)) h_min -> pay U_L (mix exploit) j = l_star ->
  holds (Reverts commitment h_min l_star at_escape later at_least) ->
  reverts p exploit commitment tau j -> at_least <= total p U_L T.
Proof.
  intros worst star H revert. assert (prefix := earns _ _ worst star).
  destruct switch_is as (S & ? & ?), locks as (P & L & _), (horizon_is sane) as (horizon_T & ?).
  cbn in P, L. destruct H as [[A B]|(A & B & pays & leaves)]; cbn [holds value] in A, B.
  { know (prefix T). lra. }
  know (pos_INR switch). know (INR_to_nat (tau + rounds)). numbers. feed K0.
  set (e := Z.to_nat (tau + rounds)) in *. know (prefix e).
  pose (escaped t := exists s, tau <= INR s /\ (s < t)%nat /\ action p s <> j).
  enough (G : forall t, (e <= t)%nat -> (t <= T)%nat ->
    let sure := total p U_L e + (INR t - INR e) * later in
    (escaped t -> sure + at_escape - later <= total p U_L t) /\
    (~ escaped t -> sure <= total p U_L t /\ ((e < t)%nat ->
      sure + at_escape - later <= total p U_L t))).
  { assert (e < T)%nat by (apply INR_lt; lra). destruct (G T) as [X Y]; [lia|easy|].
    rewrite horizon_T, K0 in *. destruct (classic (escaped T)) as [?%X|[_ Z]%Y]; [|feed Z]; lra. }
  induction 1 as [|t after IH]; intros early; cbv zeta in *.
  { split; [|split; [lra|lia]]. intros (s & ? & ?%lt_INR & []). apply locked. lra. }
  destruct IH as [gone here]; [lia|]. know (le_INR _ _ after). rewrite S_INR.
  change (total p U_L (Datatypes.S t)) with (total p U_L t + payoff p U_L t). unfold payoff.
  destruct (pays _ (action_small p ok t early)) as [X Y]. cbn [holds value] in X, Y.
  rewrite value_Pay in X, Y. destruct (revert t) as [keeps commits]; [lra|easy|].
  destruct (classic (escaped t)) as [E|E].
  { rewrite (commits E). specialize (gone E). split; [lra|].
    destruct E as (s & ? & ? & ?). intros []. exists s. auto. }
  rewrite (keeps E). destruct (here E) as [? _]. split; [lra|]. intros still. split; [|lra].
  assert (stay : forall s, tau <= INR s -> (s <= t)%nat -> action p s = j).
  { intros s ? ?. apply NNPP. intros ?. apply still. exists s. repeat split; auto with arith. }
  rewrite stay, star by (easy || lra). destruct leaves as [G|G]; [cbn in G; lra|].
  destruct (escapes G e K0). apply stay; [lra|easy].
Qed.
End Locked.
End Attack.
