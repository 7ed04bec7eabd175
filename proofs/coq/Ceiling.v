(** ** The ceiling *)

From Coquelicot Require Hierarchy Derive AutoDerive.
From Certify Require Export Outlook.

Module Concave.
Import Hierarchy Derive AutoDerive.

Lemma mean_value (f slope : R -> R) a b : a < b ->
  (forall x, a <= x -> is_derive f x (slope x)) ->
  exists x, f b - f a = slope x * (b - a) /\ a < x < b.
Proof. intros ? H. apply MVT_cor2; [easy|]. intros. now apply is_derive_Reals, H. Qed.

Section Surplus.
Context (per_play weight base gain past past_total width shift low : R).
Context (signs : 0 <= weight /\ 0 <= gain /\ 0 <= width).
Context (domain : 1 <= past + low /\ past <= shift /\ 2 <= shift + low).

(** What an action's first x plays can earn over the rate, if its index then reaches the level. *)
Definition surplus x := x * per_play - weight *
  ((base + gain * sqrt (ln (shift + x))) * (past + x) - past_total - width * sqrt (past + x)).
Definition growth x := sqrt (ln (shift + x)) + (past + x) / (2 * (shift + x)
  * sqrt (ln (shift + x))).

Lemma root_of_log x : low <= x ->
  0 < ln (shift + x) /\ 0 < sqrt (ln (shift + x)) /\ / 2 < sqrt (ln (shift + x)) ^ 2.
Proof.
  intros. know (ln_half (shift + x)). split; [lra|split; [apply sqrt_lt_R0|rewrite pow2_sqrt]; lra].
Qed.

Lemma growth_rises a b : low <= a < b -> growth a <= growth b.
Proof.
  intros. destruct (mean_value growth (fun x => let r := sqrt (ln (shift + x)) in
    (r ^ 2 * (4 * (shift + x) - 2 * (past + x)) - (past + x)) / (4 * (shift + x) ^ 2 * r ^ 3)) a b)
    as (x & E & ?); [lra| |].
  - intros x ?. know (root_of_log x). unfold growth.
    auto_derive; [repeat split; try apply Rgt_not_eq; repeat apply Rmult_lt_0_compat; lra|].
    cbv zeta. field. lra.
  - know (root_of_log x). cbv zeta in E. set (slope := _ / _) in E. enough (0 <= slope) by nra.
    apply div_nonneg; [nra|]. repeat apply Rmult_lt_0_compat; lra.
Qed.

Lemma chords a b d : low <= a < b -> b < d ->
  (surplus d - surplus b) * (b - a) <= (surplus b - surplus a) * (d - b).
Proof.
  pose (slope x := per_play - weight * (base + gain * growth x - width / (2 * sqrt (past + x)))).
  assert (derivative : forall x, low <= x -> is_derive surplus x (slope x)).
  { intros x ?. know (root_of_log x). know (root_pos (past + x)). unfold surplus, slope, growth.
    auto_derive; [repeat split; lra|]. field. lra. }
  intros. destruct (mean_value surplus slope a b) as (x & -> & ?); [lra|intros; apply derivative;
    lra|].
  destruct (mean_value surplus slope b d) as (y & -> & ?); [lra|intros; apply derivative; lra|].
  times (b - a) (d - b).
  enough (slope y <= slope x) by (times ((b - a) * (d - b)) (slope x - slope y); lra).
  know (growth_rises x y). know (root_pos (past + x)). know (sqrt_le_1_alt (past + x) (past + y)).
  know (div_mono width width (2 * sqrt (past + y)) (2 * sqrt (past + x))).
  apply Rplus_le_compat_l, Ropp_le_contravar, Rmult_le_compat_l; [easy|].
  times gain (growth y - growth x). lra.
Qed.

Lemma under_lines least x near most bound : whole x -> whole near -> low <= near ->
  low <= least <= x -> x <= most -> surplus near <= bound ->
  (most <= near \/ surplus near + (surplus (near + 1) - surplus near) * (most - near) <= bound) ->
  (near <= least \/ surplus near + (surplus (near - 1) - surplus near) * (near - least) <= bound) ->
  surplus x <= bound.
Proof.
  intros ? ? ? ? ? here right left. compare_whole x near; [compare_whole near x|].
  - now replace x with near by lra.
  - destruct left as [|left]; [lra|]. set (step := surplus (near - 1) - surplus near) in *.
    enough (surplus x <= surplus near + step * (near - x))
      by (destruct (Rle_dec 0 step); [times step (x - least)|times (- step) (near - x)]; lra).
    unfold step. destruct (Req_dec x (near - 1)) as [->|]; [lra|]. know (chords x (near - 1) near).
    lra.
  - destruct right as [|right]; [lra|]. set (step := surplus (near + 1) - surplus near) in *.
    enough (surplus x <= surplus near + step * (x - near))
      by (destruct (Rle_dec 0 step); [times step (most - x)|times (- step) (x - near)]; lra).
    unfold step. destruct (Req_dec x (near + 1)) as [->|]; [lra|]. know (chords near (near + 1) x).
    lra.
Qed.
End Surplus.
End Concave.

(** Why an action earns at most its surplus over the cell's rate. *)
Inductive Reason := Plain | Exploring (price : Q) | LastPlay (weight per_play : Q) (near : Z).

(** Every played index reaches [start], and in some round none reaches the next cell's.
    [forced] lists ever larger counts that this round must have. *)
Record Cell := { start : Q; rate : Q; forced : list (list Z); accounts : list (Q * Reason) }.

Section Ceiling.
Context {game : Game} {learner : Learner} (o : Outlook) (worst best : list Q).
(* If [scaled], a level is lowered towards the pivot in the rounds before the last. *)
Context (scaled : bool) (pivot last_log ceiling : Q).

Definition Base (z : Q) : term := if scaled then pivot else z.
Definition Gain (z : Q) : term := if scaled then (z - pivot) / Sqrt last_log else 0.
Definition Pressure (counts : nat -> Z) : term :=
  if scaled then Sqrt (c_squared o) * Sqrt last_log
  else Width (c_squared o) (Max (FirstClock o) (Sum n counts + 1 - lag)).

Fixpoint Forces (stop : Q) (counts : nat -> Z) stages (next : (nat -> Z) -> check) :=
  match stages with
  | [] => next counts
  | stage :: rest =>
    All n (fun k => Le (counted stage k) (counts k) <|>
      Lt (Sqrt (counted stage k - 1) * (stop - LeastMean o k (entry worst k))) (Pressure counts))
        <&>
    Forces stop (counted stage) rest next
  end.

Definition Before k (z weight per_play : Q) (x : term) : term :=
  x * per_play - weight * ((Base z + Gain z * Sqrt (Ln (Clock (opened - first) + x)))
    * (past_count k + x) - past_count k * past_mean k - width o * Sqrt (past_count k + x)).

Definition Account (cell : Cell) (stop : option Q) (counts : nat -> Z) k :=
  let '(surplus, reason) := nth k (accounts cell) (0%Q, Plain) in
  let top := (entry best k - rate cell)%term in
  let fewest := (counts k - past_count k)%term in
  match reason, stop with
  | Plain, _ => Le 0 top <&> Le (top * horizon) surplus <|> Le top 0 <&> Le (top * fewest) surplus
  | Exploring price, None => Is false
  | Exploring price, Some stop =>
    let deficit := Max (stop - past_mean k) 0 in
    Le top 0 <&> Le 0 price <&> Le (shortfall o k) 0 <&>
    All m (fun i => Le stop (U_F i k) <|>
      Le (price * (stop - U_F i k) * (stop - U_F i k)) (rate cell - U_L i k)) <&>
    Le (price * (past_count k * deficit * deficit - Pressure counts * Pressure counts)) surplus
  | LastPlay weight per_play near, _ =>
    let at_ := Before k (start cell) weight per_play in
    let bound := (surplus - top)%term in
    let least := Max first (fewest - 1) in
    let most := (horizon - 1 - opened + first)%term in
    Le 0 weight <&> Le 0 (Gain (start cell)) <&> Le first near <&>
    All m (fun i => Le (U_L i k + weight * U_F i k - rate cell) per_play) <&>
    (Lt (first + warm_up o) fewest <|>
     Le (top * fewest) surplus <&> Le (top * (first + warm_up o)) surplus) <&>
    Le (at_ near) bound <&>
    (Le most near <|> Le (at_ near + (at_ (near + 1)%term - at_ near) * (most - near)) bound) <&>
    (Le near least <|> Le (at_ near + (at_ (near - 1)%term - at_ near) * (near - least)) bound)
  end.

Definition Covers cell (stop : option Q) :=
  let opening_counts k := (past_count k + first)%Z in
  let settle counts := All n (Account cell stop counts) in
  Le (horizon * rate cell + Sum n (fun k => fst (nth k (accounts cell) (0%Q, Plain)))) ceiling <&>
  match stop with
  | Some z => Forces z opening_counts (forced cell) settle
  | None => settle opening_counts
  end.
Fixpoint Cells cell rest :=
  match rest with
  | [] => Covers cell None
  | next :: rest => Covers cell (Some (start next)) <&> Cells next rest
  end.
Definition Scales (level : Q) :=
  All n (fun k => All m (fun i => Le (U_L i k) (entry best k))) <&>
  (Is (negb scaled) <|> Le (Ln LastClock) last_log <&> Le pivot level <&>
   All n (fun k => Le pivot (LeastMean o k (entry worst k)))).

Context (sane : holds Sane) {level} (checked : holds (Worst o worst level)).
Context (scales : holds (Scales level)) (p : Play) (ok : valid p).
Let foresees : holds (Foresees o) := proj1 checked.
Let facts := constrained_facts o sane p ok foresees.
Let least_means := least_mean o sane p ok foresees (entry worst) (paid_worst o p ok checked).

Definition threshold z t := value (Base z) + value (Gain z) * sqrt (ln (clock t)).
Definition reaches z := forall t, constrained o t -> threshold z t <= index p (action p t) t.
Definition misses z t := constrained o t /\ index p (action p t) t < threshold z t.
Definition at_least (counts : nat -> Z) t := forall k, (k < n)%nat -> counts k <= count p k t.

Lemma scaling t : scaled = true -> constrained o t ->
  0 < sqrt (ln (clock t)) <= sqrt last_log /\ pivot <= level /\
  forall k, (k < n)%nat -> pivot <= true_mean p k t - shortfall o k.
Proof.
  intros yes C. destruct scales as (_ & [no|(L & ? & low)]); [now rewrite yes in no|].
  destruct (facts t C) as (_ & _ & ?). know (ln_half (clock t)).
  know (ln_mono (clock t) (value LastClock)).
  cbn [holds value] in L. repeat split; [apply sqrt_lt_R0; lra|apply sqrt_le_1_alt; lra|easy|].
  intros k small. apply (Rle_trans _ _ _ (low k small)). now apply least_means.
Qed.

Lemma reaches_level : reaches level.
Proof.
  intros t C. eapply Rle_trans; [|apply (level_kept o sane p ok foresees checked t C)].
  generalize (scaling t). unfold threshold, Base, Gain. destruct scaled; cbn [value]; [|lra].
  intros H. destruct (H eq_refl C) as (? & ? & _).
  know (div_back (level + - pivot) (sqrt last_log)).
  know (div_nonneg (level + - pivot) (sqrt last_log)). nra.
Qed.

Lemma pressed z t counts k : misses z t -> at_least counts t -> (k < n)%nat ->
  0 <= value (Pressure counts) <= (z - (true_mean p k t - shortfall o k)) * sqrt (count p k t).
Proof.
  intros [C low] have small. destruct (facts t C) as (? & _ & ?).
  know (index_low o sane p ok foresees k t). know (played_leads p ok k t).
  know (count_positive sane p ok k t). know (root_pos (count p k t)). know (sqrt_pos (c_squared o)).
  set (mean := true_mean p k t - shortfall o k) in *.
  assert (G : sqrt (c_squared o) * sqrt (ln (clock t)) <= (threshold z t - mean)
    * sqrt (count p k t)).
  { rewrite <- (div_back (_ * _) (sqrt (count p k t))) by lra. apply Rmult_le_compat_r; lra. }
  generalize (scaling t). revert G. unfold Pressure, threshold, Base, Gain.
  destruct scaled; cbn [value Width]; intros G S; (split; [apply Rmult_le_pos; apply sqrt_pos|]).
  - destruct (S eq_refl C) as (? & _ & above). specialize (above k small). fold mean in above.
    set (r := sqrt (ln (clock t))) in *. set (g := _ / sqrt last_log) in *.
    replace (Q2R z) with (pivot + g * sqrt last_log) by (unfold g; field; lra).
    apply Rmult_le_reg_l with r; [lra|]. apply (Rmult_le_compat_l (sqrt last_log)) in G; [|lra].
    assert (0 <= (sqrt last_log - r) * (mean - pivot) * sqrt (count p k t))
      by (repeat apply Rmult_le_pos; lra). lra.
  - rewrite value_Max. cbn [value]. rewrite value_Sum. set (early := Rmax _ _).
    enough (sqrt (ln early) <= sqrt (ln (clock t))) by nra. apply root_ln_mono. split.
    + eapply Rlt_le_trans; [|apply Rmax_l]. lra.
    + generalize (sum_le _ _ _ have). rewrite sum_counts by (easy || lia). intros.
      apply Rmax_lub; cbn [value]; lra.
Qed.

Lemma Forces_sound z t next stages : misses z t -> forall counts, at_least counts t ->
  holds (Forces z counts stages next) -> exists counts, at_least counts t /\ holds (next counts).
Proof.
  intros miss. induction stages as [|stage rest IH]; intros counts have H; [now exists counts|].
  apply (IH (counted stage)); [|apply H]. intros k small. know (have k).
  destruct (proj1 H k small) as [G|G]; cbn [holds value] in G; [lra|].
  assert (whole (count p k t)) by (unfold count; auto with whole).
  compare_whole (counted stage k) (count p k t); [easy|exfalso].
  know (pressed z t counts k). know (least_means k t small (proj1 miss)).
  know (sqrt_le_1_alt (count p k t) (counted stage k + - (1))).
  destruct (facts t (proj1 miss)) as (? & _). know (count_positive sane p ok k t).
  know (root_pos (count p k t)). assert (0 <= z - (true_mean p k t - shortfall o k)) by nra. nra.
Qed.

Lemma under_best t : (t < T)%nat -> payoff p U_L t <= entry best (action p t).
Proof. intros H. apply mixture_bound; [now apply ok|]. apply scales, (action_small p ok), H. Qed.
Lemma plain_from k t : (t <= T)%nat -> tally p (payoff p U_L) k T - tally p (payoff p U_L) k t
  <= entry best k * (plays p k T - plays p k t).
Proof.
  intros H. generalize (tally_bound_from p 1 (payoff p U_L) 0 (payoff p U_L) (entry best k)
    k t T H).
  intros G. lapply G; [lra|]. intros s ? <-. know (under_best s). lra.
Qed.

(* Jensen: the cost of a row is at least the tangent of price * (z - U_F)^2 at the mean gap d. *)
Lemma exploring z t counts k (nu price : R) : misses z t -> at_least counts t -> (k < n)%nat ->
  entry best k <= nu -> 0 <= price -> shortfall o k <= 0 ->
  (forall i, (i < m)%nat ->
    z <= U_F i k \/ price * (z - U_F i k) * (z - U_F i k) <= nu - U_L i k) ->
  tally p (payoff p U_L) k T - nu * plays p k T <= price *
    (past_count k * Rmax (z - past_mean k) 0 * Rmax (z - past_mean k) 0
     - value (Pressure counts) * value (Pressure counts)).
Proof.
  intros miss have small top sign sure rows. destruct (pressed z t counts k) as [? W]; try easy.
  destruct (facts t (proj1 miss)) as (? & _). know (count_positive sane p ok k t).
  know (root_pos (count p k t)). know (plain_from k t). know (plays_grow p k t T).
  destruct (past_range sane k small) as [past _].
  pose (d := value (Pressure counts) / sqrt (count p k t)).
  assert (D : 0 <= d) by (apply div_nonneg; lra).
  assert (d <= z - (true_mean p k t - shortfall o k)) by (apply div_le; lra).
  assert (gap : (d + true_mean p k t) * count p k t <= z * count p k t) by (apply Rmult_le_compat_r;
    lra).
  unfold true_mean in gap. rewrite Rmult_plus_distr_r, div_back in gap by lra.
  replace (value (Pressure counts) * value (Pressure counts)) with (d * d * count p k t)
    by (rewrite <- (sqrt_sqrt (count p k t)) by lra; unfold d; field; lra).
  assert (PD := Rmult_le_pos _ _ sign D).
  assert (1 * tally p (payoff p U_L) k t + - (2 * price * d) * tally p (payoff p U_F) k t
    <= (nu - price * d * (2 * z - d)) * plays p k t).
  { apply tally_bound. intros s ? E. unfold payoff. rewrite E. apply rows_bound; [apply ok; lia|].
    intros i R. generalize (proj1 scales k small i R). cbn. intros.
    destruct (rows i R).
    - assert (0 <= price * d * (2 * (U_F i k - z) + d)) by (apply Rmult_le_pos; lra). lra.
    - generalize (Rmult_le_pos _ _ sign (Rle_0_sqr (z - U_F i k - d))). unfold Rsqr. lra. }
  generalize (Rmax_l (z - past_mean k) 0). generalize (Rmax (z - past_mean k) 0). intros e E.
  apply (Rmult_le_compat_l _ _ _ PD) in gap.
  apply (Rmult_le_compat_l _ _ _ (Rmult_le_pos _ _ PD past)) in E.
  generalize (Rmult_le_pos _ _ (Rmult_le_pos _ _ sign past) (Rle_0_sqr (e - d))).
  assert (0 <= (nu - entry best k) * (plays p k T - plays p k t)) by (apply Rmult_le_pos; lra).
  unfold Rsqr, count in *. lra.
Qed.

Lemma Account_sound cell stop counts t k : reaches (start cell) -> (t <= T)%nat ->
  (forall z, stop = Some z -> misses z t) -> at_least counts t -> (k < n)%nat ->
  holds (Account cell stop counts k) ->
  tally p (payoff p U_L) k T - rate cell * plays p k T <= fst (nth k (accounts cell) (0%Q, Plain)).
Proof.
  intros reach early miss have small. unfold Account. destruct nth as [surplus reason]. cbn [fst].
  assert (plain : tally p (payoff p U_L) k T <= entry best k * plays p k T)
    by (generalize (plain_from k 0 (Nat.le_0_l _)); unfold plays, tally; cbn [sum]; lra).
  assert (sure : counts k - past_count k <= plays p k T)
    by (know (have k); know (plays_grow p k t T); unfold count in *; lra).
  know (horizon_is sane). know (plays_range p k T).
  destruct reason as [|price|weight per_play near]; [|destruct stop as [z|]; [|easy]|].
  - cbn. nra.
  - intros (top & ? & ? & rows & H). cbn [holds value] in *. rewrite value_Max in H.
    eapply Rle_trans; [|apply H]. apply (exploring z t); auto. lra.
  - intros (sign & gain & ? & rows & unconstrained & here & right & left).
    cbn [holds value] in sign, gain, rows, unconstrained.
    destruct (Rle_lt_dec (plays p k T) (first + warm_up o)) as [|many].
    { destruct unconstrained as [|[]]; [lra|]. destruct (Rle_dec (entry best k) (rate cell)).
      - times (rate cell - entry best k) (plays p k T - counts k + past_count k). lra.
      - times (entry best k - rate cell) (first + warm_up o - plays p k T). lra. }
    destruct (constrained_last_play o sane p ok foresees k many) as (s & C & E & last).
    assert (N : plays p k T = plays p k s + 1) by apply (last (fun _ => 1)).
    destruct (facts s C) as (? & ? & _). know (plays_after sane p ok k s). know (under_best s).
    know (clock_start sane p ok). know (past_range sane k).
    pose (F := Concave.surplus per_play weight (value (Base (start cell)))
      (value (Gain (start cell)))
      (past_count k) (past_count k * past_mean k) (width o) (clock 0 + (opened - first))).
    assert (shape : forall x, value (Before k (start cell) weight per_play x) = F (value x))
      by (intros; unfold Before; cbn [value]; now rewrite value_Clock).
    cbn [holds value] in here, right, left. rewrite !shape, ?value_Max in *.
    cbn [value] in here, right, left.
    assert (F (plays p k s) <= surplus + - (entry best k + - rate cell)).
    { apply Concave.under_lines with (low := first) (9 := right) (10 := left); auto with whole;
      try lra.
      - repeat split; try easy. apply (width_nonneg o sane foresees).
      - know (opening_early sane). know (count_below sane p ok k opening).
        know (plays_opening sane p ok k). know (clock_at opening). know opened_is.
        unfold count in *. lra.
      - split; [apply Rmax_l|apply Rmax_lub; lra]. }
    assert (1 * tally p (payoff p U_L) k s + weight * tally p (payoff p U_F) k s
      <= (per_play + rate cell) * plays p k s).
    { apply tally_bound. intros r ? R. unfold payoff. rewrite R. apply rows_bound; [apply ok; lia|].
      intros i ?%rows. lra. }
    assert (up : value (Base (start cell)) + value (Gain (start cell))
      * sqrt (ln (clock 0 + (opened - first) + plays p k s)) <= index p k s).
    { rewrite <- E at 2. eapply Rle_trans; [|apply (reach s C)].
      apply Rplus_le_compat_l, Rmult_le_compat_l, root_ln_mono; [easy|]. rewrite (clock_at s). lra.
      }
    apply (rewards_needed o sane p ok foresees _ _ _ small C), (Rmult_le_compat_l _ _ _ sign) in up.
    rewrite last, N. rewrite E in *. unfold F, Concave.surplus, count in *. lra.
Qed.

Lemma Covers_sound cell stop : holds (Covers cell stop) -> reaches (start cell) ->
  (forall z, stop = Some z -> exists t, misses z t) -> total p U_L T <= ceiling.
Proof.
  intros [sums H] reach miss.
  assert (opens : forall t, (opening <= t)%nat -> at_least (fun k => (past_count k + first)%Z) t).
  { intros t ? k ?. know (plays_after sane p ok k t). rewrite plus_IZR. unfold count. lra. }
  assert (exists counts t, (t <= T)%nat /\ (forall z, stop = Some z -> misses z t) /\
    at_least counts t /\ holds (All n (Account cell stop counts)))
      as (counts & t & ? & ? & ? & each).
  { destruct stop as [z|].
    - destruct (miss z eq_refl) as [t M], (facts t (proj1 M)) as ([late ?] & _).
      destruct (Forces_sound z t _ _ M _ (opens t late) H) as (counts & ?).
      exists counts, t. split; [lia|split; [now intros ? [= <-]|easy]].
    - know (opening_early sane). eexists _, opening. split; [lia|split; [easy|split; [|apply H]]].
      auto. }
  eapply Rle_trans; [|apply sums]. cbn [value]. unfold total.
  rewrite value_Sum, <- (proj1 (horizon_is sane)), <- (sum_plays p ok T), <- (sum_tally p ok)
    by easy.
  rewrite Rmult_comm, <- sum_scale, <- sum_plus. apply sum_le. intros k small.
  know (Account_sound cell stop counts t k). specialize (K (each k small)). cbn [value]. lra.
Qed.

Lemma no_leader_beats cell rest : start cell = level -> holds (Cells cell rest) ->
  total p U_L T <= ceiling.
Proof.
  intros E. generalize reaches_level. rewrite <- E. clear E. revert cell.
  induction rest as [|next rest IH]; intros cell reach H; [now apply (Covers_sound _ None H)|].
  destruct H as [here later], (classic (exists t, misses (start next) t)) as [|never].
  - apply (Covers_sound _ _ here reach). now intros ? [= <-].
  - apply (IH next); [|easy]. intros t C. apply Rnot_lt_le. intros ?. apply never. now exists t.
Qed.
End Ceiling.
