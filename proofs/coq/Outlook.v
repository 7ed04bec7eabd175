(** ** The indices against every leader; the floor and the follower's guarantee *)

From Certify Require Export Play.

(** After the opening and the warm-up, an index is between
    mean - shortfall + sqrt (c_squared * ln clock / count) and mean + width / sqrt count. *)
Record Outlook := { warm_up : Z; width : Q; c_squared : Q; shortfalls : list Q }.

Section Outlook.
Context {game : Game} {learner : Learner} (o : Outlook).

Definition shortfall k := entry (shortfalls o) k.
Definition FirstClock := Clock (opened + warm_up o).
Definition LastClock := Clock (horizon - 1).
Definition Width (c2 clock : term) : term := Sqrt c2 * Sqrt (Ln clock).
Definition Foresees :=
  Le 0 (warm_up o) <&> Lt (opened + warm_up o) horizon <&> All n (fun k => Le 0 (shortfall k)) <&>
  Le (Width most_c_squared LastClock + Radius horizon) (width o) <&>
  (Le sigma 0 <&> Le (c_squared o) least_c_squared <|>
   Le (Sqrt (c_squared o) + Radius FirstClock / Sqrt (Ln FirstClock)) (Sqrt least_c_squared) <|>
   Le (c_squared o) 0 <&> All n (fun k => Le (Radius horizon - Width least_c_squared FirstClock)
                                            (shortfall k * Sqrt (Max (past_count k) 1)))).

Definition MeanAfter k (plays reward : term) : term :=
  (past_count k * past_mean k + plays * reward) / (past_count k + plays).
Definition LeastMean k reward : term :=
  Min (MeanAfter k first reward) (MeanAfter k horizon reward) - shortfall k.
Definition Keeps (reward : nat -> term) (level : Q) :=
  let stays_up k (plays : Z) := Le level (MeanAfter k plays (reward k) - shortfall k
    + Width (c_squared o) FirstClock / Sqrt (past_count k + plays)) in
  let gap k := (level - LeastMean k (reward k))%term in
  let too_many clock :=
    Le (clock - 1 + lag) (c_squared o * Ln clock * Sum n (fun k => 1 / (gap k * gap k))%term) in
  Any n (fun k => stays_up k first <&> stays_up k horizon) <|>
  All n (fun k => Lt 0 (gap k)) <&> Le 0 (c_squared o) <&> too_many FirstClock <&>
    too_many LastClock.

Definition Steered U policy k := Pay U (nth k policy []) k.
Definition Caps policy (level : Q) (caps : list Z) :=
  Foresees <&> Keeps (Steered U_F policy) level <&>
  All n (fun k => let cap := counted caps k in Mixture m (nth k policy []) <&>
    (Le horizon cap <|> Le (first + warm_up o) cap <&>
     Lt (MeanAfter k cap (Steered U_F policy k) + Radius cap * Sqrt cap / (past_count k + cap)
         + Width most_c_squared LastClock / Sqrt (past_count k + cap)) level)).
Definition Earns (caps : list Z) (f : nat -> term) (at_least : term) :=
  Any n (fun rate =>
    Le at_least (horizon * f rate - Sum n (fun k => counted caps k * Max 0 (f rate - f k))%term)).

Definition Worst (worst : list Q) (level : Q) :=
  Foresees <&> All n (fun k => All m (fun i => Le (entry worst k) (U_F i k))) <&>
  Keeps (entry worst) level.
Definition Guarantees (worst : list Q) (level at_least : Q) :=
  let waived k := (Max (first + warm_up o) 1 * Max (level - entry worst k) 0 +
    Max (past_count k * (past_mean k - level) + width o * Sqrt (past_count k)) 0)%term in
  All n (fun k => Le at_least (horizon * entry worst k)) <|>
  Le at_least (horizon * level - width o * Sqrt (Z.of_nat n * horizon) - Sum n waived).

Context (sane : holds Sane).

Lemma steering_exists policy level caps :
  holds (Caps policy level caps) -> exists p, valid p /\ steers p policy.
Proof.
  intros (_ & _ & H). destruct (play_exists sane (fun _ k => mix (nth k policy []))) as (p & ? & ?).
  - intros _ k [?%Mixture_sound _]%H. easy.
  - exists p. split; [easy|]. now intros t _.
Qed.

Context (p : Play) (ok : valid p) (foresees : holds Foresees).

Definition constrained t := opened + warm_up o <= INR t /\ (t < T)%nat.

Lemma warm_range : 0 <= warm_up o /\ opened + warm_up o + 1 <= horizon.
Proof.
  destruct foresees as (A & B & _). cbn in A, B. split; [easy|].
  compare_whole horizon (opened + warm_up o); lra.
Qed.
Lemma constrained_facts t : constrained t -> (opening <= t < T)%nat /\ INR t + 1 <= horizon /\
  2 <= value FirstClock <= clock t /\ clock t <= value LastClock.
Proof.
  intros [A B]. know warm_range. know (horizon_is sane). know (clock_start sane p ok).
  know (le_INR _ _ B). rewrite S_INR in *. unfold FirstClock, LastClock.
  rewrite !value_Clock, (clock_at t). cbn [value]. repeat split; try easy; try lra.
  apply INR_le. rewrite opened_is. lra.
Qed.
Lemma late_play t : (t < T)%nat -> first + warm_up o <= plays p (action p t) t -> constrained t.
Proof.
  intros ? many. split; [|easy]. know warm_range. know (action_small p ok t).
  destruct (le_lt_dec opening t) as [|early]; [know (plays_after sane p ok (action p t) t); lra|].
  generalize (plays_grow p (action p t) (S t) opening early).
  rewrite plays_next, Nat.eqb_refl, plays_opening by easy. lra.
Qed.
Lemma width_nonneg : 0 <= width o.
Proof.
  destruct foresees as (_ & _ & _ & H & _). cbn [holds value Width] in H. rewrite value_Radius in H.
  generalize (radius_nonneg sane (value horizon)) (sqrt_pos most_c_squared)
    (sqrt_pos (ln (value LastClock))). nra.
Qed.

Lemma noise_share k t N : (k < n)%nat -> (opening <= t < T)%nat -> plays p k t <= N ->
  - (radius N / sqrt (count p k t)) <= tally p (noise p) k t / count p k t
  <= radius N / sqrt (count p k t).
Proof.
  intros. know (noise_within sane p ok k t N). know (count_positive sane p ok k t).
  know (past_range sane k). know (root_pos (count p k t)). know (radius_nonneg sane N).
  assert (sqrt (plays p k t) <= sqrt (count p k t)) by (apply sqrt_le_1_alt; unfold count; lra).
  assert (radius N / sqrt (count p k t) * count p k t = radius N * sqrt (count p k t)).
  { rewrite <- (sqrt_sqrt (count p k t)) at 2 by lra. field. lra. }
  split; [apply le_div|apply div_le]; nra.
Qed.
Lemma bonus_at_most t : constrained t ->
  c p * sqrt (ln (clock t)) <= value (Width most_c_squared LastClock).
Proof.
  intros (_ & _ & ?)%constrained_facts. cbn [value Width]. apply Rmult_le_compat;
    [apply c_nonneg, ok|apply sqrt_pos|apply ok|apply root_ln_mono; lra].
Qed.

Lemma index_high k t : (k < n)%nat -> constrained t ->
  index p k t <= true_mean p k t + width o / sqrt (count p k t).
Proof.
  intros ? C. know (bonus_at_most t). destruct (constrained_facts t C) as (? & ? & _).
  know (plays_range p k t). know (noise_share k t horizon). know (count_positive sane p ok k t).
  know (root_pos (count p k t)). destruct foresees as (_ & _ & _ & W & _).
  cbn [holds value] in W. rewrite value_Radius in W. cbn [value] in W. unfold index.
  know (Rinv_0_lt_compat (sqrt (count p k t))). unfold Rdiv in *. nra.
Qed.

Lemma index_low k t : (k < n)%nat -> constrained t ->
  true_mean p k t - shortfall k + sqrt (c_squared o) * sqrt (ln (clock t)) / sqrt (count p k t)
  <= index p k t.
Proof.
  intros small C. destruct (constrained_facts t C) as (? & ? & ?).
  know (count_positive sane p ok k t). know (root_pos (count p k t)). know (past_range sane k).
  know (count_below sane p ok k t). know (plays_range p k t). know (c_in_range p ok).
  assert (N : count p k t = past_count k + plays p k t) by easy.
  know (Rinv_0_lt_compat (sqrt (count p k t))).
  assert (L := sqrt_pos (ln (clock t))). know (sqrt_pos least_c_squared).
  destruct foresees as (_ & _ & signs & _ & cases). specialize (signs k small). cbn in signs.
  enough (exists N, plays p k t <= N /\ radius N + (sqrt (c_squared o) - c p) * sqrt (ln (clock t))
    <= shortfall k * sqrt (count p k t)) as (M & ? & G%div_le).
  { know (noise_share k t M). unfold index. lra. } { lra. }
  destruct cases as [[quiet G]|[G|[zero G]]].
  - exists horizon. split; [lra|]. apply sqrt_le_1_alt in G. cbn in quiet, G. unfold radius.
    replace (Q2R sigma) with 0 by (generalize (odds_range sane); lra).
    times (c p - sqrt (c_squared o)) (sqrt (ln (clock t))).
    times (shortfall k) (sqrt (count p k t)). lra.
  - exists (clock t). split; [lra|]. cbn [holds value] in G. rewrite value_Radius in G.
    know (ln_half (value FirstClock)). know (ln_mono (value FirstClock) (clock t)).
    assert (radius (clock t) / sqrt (ln (clock t))
      <= radius (value FirstClock) / sqrt (ln (value FirstClock))).
    { apply radius_ratio; try easy; try lra. intros a ?.
      times a (ln (clock t) - ln (value FirstClock)). lra. }
    know (sqrt_lt_R0 (ln (clock t))). know (div_back (radius (clock t)) (sqrt (ln (clock t)))).
    times (c p - sqrt (c_squared o) - radius (clock t) / sqrt (ln (clock t))) (sqrt (ln (clock t))).
    times (shortfall k) (sqrt (count p k t)). lra.
  - exists horizon. split; [lra|]. specialize (G k small). cbn [holds value Width] in G, zero.
    rewrite value_Radius, value_Max in G. cbn [value] in G. rewrite (sqrt_neg_0 _ zero).
    know (root_ln_mono (value FirstClock) (clock t)). know (sqrt_pos (ln (value FirstClock))).
    assert (sqrt (Rmax (past_count k) 1) <= sqrt (count p k t))
      by (apply sqrt_le_1_alt, Rmax_lub; lra).
    times (shortfall k) (sqrt (count p k t) - sqrt (Rmax (past_count k) 1)).
    times (c p - sqrt least_c_squared) (sqrt (ln (clock t))).
    times (sqrt least_c_squared) (sqrt (ln (clock t)) - sqrt (ln (value FirstClock))). lra.
Qed.

Section Paid.
Context (reward : nat -> term)
  (paid : forall t, (t < T)%nat -> value (reward (action p t)) <= payoff p U_F t).

Lemma mean_above k t : (k < n)%nat -> (opening <= t < T)%nat ->
  (past_count k * past_mean k + plays p k t * value (reward k)) / count p k t <= true_mean p k t.
Proof.
  intros. know (count_positive sane p ok k t).
  apply Rmult_le_compat_r; [left; apply Rinv_0_lt_compat; lra|].
  enough (value (reward k) * plays p k t <= tally p (payoff p U_F) k t) by lra.
  apply tally_at_least. intros s ? <-. apply paid. lia.
Qed.

(* In u = 1 / sqrt count this is concave or rising, so it is least at an end. *)
Lemma least_at_ends k t (b v : R) : (k < n)%nat -> constrained t -> 0 <= b ->
  v <= value (MeanAfter k first (reward k)) + b / sqrt (past_count k + first) ->
  v <= value (MeanAfter k horizon (reward k)) + b / sqrt (past_count k + horizon) ->
  v <= true_mean p k t + b / sqrt (count p k t).
Proof.
  intros ? (? & ? & _)%constrained_facts ?. know (mean_above k t). know (past_range sane k).
  know (plays_after sane p ok k t). know (plays_range p k t). cbn [value MeanAfter].
  set (r := value (reward k)) in *. set (a := past_count k * (past_mean k - r)).
  pose (u x := / sqrt (past_count k + x)).
  assert (shape : forall x, first <= x -> 0 < u x /\
    (past_count k * past_mean k + x * r) / (past_count k + x) = r + a * u x * u x).
  { intros x ?. know (root_pos (past_count k + x)). split; [apply Rinv_0_lt_compat; lra|].
    unfold u. rewrite Rmult_assoc, <- Rinv_mult, sqrt_sqrt by lra. unfold a. field. lra. }
  assert (falls : forall x y, first <= x <= y -> u y <= u x).
  { intros x y ?. know (root_pos (past_count k + x)). apply Rinv_le_contravar, sqrt_le_1_alt; lra. }
  unfold count in *. destruct (shape first) as [? ->]; [lra|].
  destruct (shape horizon) as [? ->]; [lra|].
  destruct (shape (plays p k t)) as [? E]; [lra|]. rewrite E in *.
  know (falls first (plays p k t)). know (falls (plays p k t) horizon).
  unfold Rdiv. fold (u first) (u horizon) (u (plays p k t)).
  set (x := u horizon) in *. set (y := u (plays p k t)) in *. set (z := u first) in *. intros.
  enough (v <= r + a * y * y + b * y) by lra. clearbody a x y z r. clear shape falls E.
  destruct (Rle_dec 0 (a * (x + y) + b)).
  - assert (0 <= (y - x) * (a * (x + y) + b)) by (apply Rmult_le_pos; lra). lra.
  - destruct (Rle_dec 0 a); [times a (x + y); lra|]. times (- a) (z - x).
    assert (0 <= (z - y) * - (a * (y + z) + b)) by (apply Rmult_le_pos; lra). lra.
Qed.

Lemma least_mean k t : (k < n)%nat -> constrained t ->
  value (LeastMean k (reward k)) <= true_mean p k t - shortfall k.
Proof.
  intros. unfold LeastMean. cbn [value]. set (v := Rmin _ _).
  enough (v <= true_mean p k t + 0 / sqrt (count p k t)) by lra.
  apply least_at_ends; try easy; try lra; unfold Rdiv at 1; rewrite Rmult_0_l, Rplus_0_r;
    [apply Rmin_l|apply Rmin_r].
Qed.

Lemma Keeps_sound level t : holds (Keeps reward level) -> constrained t ->
  level <= index p (action p t) t.
Proof.
  intros H C. destruct (constrained_facts t C) as (late & ? & ?).
  assert (leads : forall k, (k < n)%nat -> true_mean p k t - shortfall k +
    sqrt (c_squared o) * sqrt (ln (clock t)) / sqrt (count p k t) <= index p (action p t) t).
  { intros k ?. know (played_leads p ok k t). know (index_low k t). lra. }
  assert (c_sign := sqrt_pos (c_squared o)).
  destruct H as [(k & small & A & B)|(gaps & sign & A & B)].
  - cbn [holds value Width] in A, B. know (leads k). know (count_positive sane p ok k t).
    know (root_pos (count p k t)). know (Rinv_0_lt_compat (sqrt (count p k t))).
    know (root_ln_mono (value FirstClock) (clock t)).
    know (Rmult_le_pos _ _ c_sign (sqrt_pos (ln (value FirstClock)))).
    know (least_at_ends k t (sqrt (c_squared o) * sqrt (ln (value FirstClock)))
      (level + shortfall k)).
    times (sqrt (c_squared o)) (sqrt (ln (clock t)) - sqrt (ln (value FirstClock))).
    times (sqrt (c_squared o) * (sqrt (ln (clock t)) - sqrt (ln (value FirstClock))))
      (/ sqrt (count p k t)). lra.
  - apply Rnot_lt_le. intros low. cbn [holds value] in sign, A, B.
    set (s := value (Sum n _)) in *. know (ln_half (clock t)).
    assert (each : forall k, (k < n)%nat -> c_squared o * ln (clock t) *
      value (1 / ((level - LeastMean k (reward k)) * (level - LeastMean k (reward k))))%term
      < count p k t).
    { intros k small. know (leads k). know (least_mean k t). know (count_positive sane p ok k t).
      specialize (gaps k small). cbn [holds value] in *. set (g := level + - _) in *.
      know (root_pos (count p k t)). set (w := sqrt (c_squared o) * sqrt (ln (clock t))) in *.
      assert (0 <= w) by (apply Rmult_le_pos; apply sqrt_pos).
      know (div_back w (sqrt (count p k t))).
      assert (w / sqrt (count p k t) < g) by (unfold g; lra).
      assert (w < g * sqrt (count p k t))
        by (rewrite <- (div_back w (sqrt (count p k t))) by lra; apply Rmult_lt_compat_r; lra).
      assert (0 < g * g) by now apply Rmult_lt_0_compat. times (c_squared o) (ln (clock t)).
      replace (c_squared o * ln (clock t)) with (w * w)
        by (unfold w; rewrite <- sqrt_mult, sqrt_sqrt; lra).
      rewrite <- (sqrt_sqrt (count p k t)) by lra. apply Rmult_lt_reg_r with (g * g); [easy|].
      rewrite Rmult_assoc, div_back by lra.
      know (Rmult_le_0_lt_compat w (g * sqrt (count p k t)) w (g * sqrt (count p k t))). lra. }
    assert (few : c_squared o * ln (clock t) * s < clock t - 1 + lag).
    { unfold s. rewrite value_Sum, <- sum_scale, <- (sum_counts p ok) by lia.
      apply sum_lt; [apply some_action, sane|easy]. }
    assert (0 <= lag) by (unfold lag; destruct (_ && _)%bool; lra).
    know (ln_half (value FirstClock)). assert (S : 0 <= c_squared o * s) by nra.
    assert (tangent : forall x, 2 <= x -> x - 1 + lag <= c_squared o * ln x * s -> 0 <=
      (clock t * (c_squared o * ln (clock t) * s + 1 - lag) - c_squared o * s * clock t)
      + x * (c_squared o * s - clock t)).
    { intros x ? ?. know (ln_tangent (clock t) x).
      assert (c_squared o * s * (clock t * (ln x - ln (clock t)))
        <= c_squared o * s * (x - clock t))
        by now apply Rmult_le_compat_l.
      assert (clock t * (x - 1 + lag) <= clock t * (c_squared o * ln x * s))
        by (apply Rmult_le_compat_l; lra). lra. }
    assert (between : value FirstClock <= clock t <= value LastClock) by lra.
    apply tangent in A, B; try lra. generalize (linear_within _ _ _ _ _ between A B).
    intros. assert (clock t * (c_squared o * ln (clock t) * s) < clock t * (clock t - 1 + lag))
      by (apply Rmult_lt_compat_l; lra). lra.
Qed.
End Paid.

Section Floor.
Context {policy level caps} (checked : holds (Caps policy level caps)) (steering : steers p policy).

Lemma steered U t : (t < T)%nat -> payoff p U t = value (Steered U policy (action p t)).
Proof. intros. unfold payoff, Steered. now rewrite value_Pay, steering. Qed.

Lemma capped k : (k < n)%nat -> plays p k T <= counted caps k.
Proof.
  intros small. know (horizon_is sane). know warm_range. know first_range.
  destruct checked as (_ & keeps & each), (each k small) as [_ [all|[free out]]].
  { cbn in all. know (plays_range p k T). lra. }
  cbn in free. apply Rnot_lt_le. intros more.
  destruct (numbered_play p k (counted caps k) T) as (t & ? & <- & N); [lra|].
  assert (C : constrained t) by (apply late_play; easy || lra).
  assert (up := Keeps_sound _ (fun t H => Req_le _ _ (eq_sym (steered U_F t H))) _ t keeps C).
  destruct (constrained_facts t C) as (? & _). set (k := action p t) in *.
  know (bonus_at_most t). know (noise_within sane p ok k t (plays p k t)).
  know (count_positive sane p ok k t). know (root_pos (count p k t)).
  know (Rinv_0_lt_compat (count p k t)). know (Rinv_0_lt_compat (sqrt (count p k t))).
  cbn [holds value MeanAfter] in out. rewrite value_Radius in out. cbn [value] in out.
  rewrite <- N in out. fold (count p k t) in out. unfold index, true_mean in up.
  rewrite (tally_is p (payoff p U_F) (value (Steered U_F policy k))) in up
    by (intros s ? <-; apply steered; lia).
  times (radius (plays p k t) * sqrt (plays p k t) - tally p (noise p) k t) (/ count p k t).
  times (value (Width most_c_squared LastClock) - c p * sqrt (ln (clock t))) (/ sqrt (count p k t)).
  lra.
Qed.

Lemma capped_total (f : nat -> term) g at_least :
  (forall t, (t < T)%nat -> g t = value (f (action p t))) ->
  holds (Earns caps f at_least) -> value at_least <= sum T g.
Proof.
  intros pays (rate & _ & H). cbn [holds value] in H. apply (Rle_trans _ _ _ H).
  rewrite value_Sum, <- (proj1 (horizon_is sane)), <- (sum_plays p ok T), <- (sum_tally p ok g)
    by easy.
  rewrite Rmult_comm, <- sum_scale. apply Rplus_le_reg_r with
    (sum n (fun k => value (counted caps k * Max 0 (f rate - f k))%term)).
  rewrite Rplus_assoc, Rplus_opp_l, Rplus_0_r, <- sum_plus. apply sum_le. intros k small.
  rewrite (tally_is p g (value (f k))) by (intros s ? <-; auto). cbn [value]. rewrite value_Max.
  cbn.
  know (capped k). know (plays_range p k T). unfold Rmax. destruct Rle_dec; nra.
Qed.
Lemma steered_at_least U (x : Q) : holds (Earns caps (Steered U policy) x) -> x <= total p U T.
Proof. apply (capped_total _ _ x), steered. Qed.
Lemma steered_at_most U (x : Q) :
  holds (Earns caps (fun k => - Steered U policy k)%term (- x)) -> total p U T <= x.
Proof.
  intros H%(capped_total _ (fun t => -1 * payoff p U t)).
  - rewrite sum_scale in H. cbn [value] in H. unfold total. lra.
  - intros. rewrite steered by easy. cbn [value]. lra.
Qed.
End Floor.

Section EveryLeader.
Context {worst level} (checked : holds (Worst worst level)).

Lemma paid_worst t : (t < T)%nat -> value (entry worst (action p t)) <= payoff p U_F t.
Proof. intros H. apply pay_at_least; [now apply ok|]. apply checked, (action_small p ok), H. Qed.
Lemma level_kept t : constrained t -> level <= index p (action p t) t.
Proof. apply (Keeps_sound (entry worst) paid_worst), checked. Qed.

Lemma rewards_needed k t z : (k < n)%nat -> constrained t -> z <= index p k t ->
  z * count p k t - past_count k * past_mean k - width o * sqrt (count p k t)
  <= tally p (payoff p U_F) k t.
Proof.
  intros ? C ?. know (index_high k t). destruct (constrained_facts t C) as (? & _).
  know (count_positive sane p ok k t). know (root_pos (count p k t)).
  assert (G : z * count p k t <= (true_mean p k t + width o / sqrt (count p k t)) * count p k t)
    by nra.
  unfold true_mean in G. rewrite Rmult_plus_distr_r, div_back in G by lra.
  enough (width o / sqrt (count p k t) * count p k t = width o * sqrt (count p k t)) by lra.
  rewrite <- (sqrt_sqrt (count p k t)) at 2 by lra. field. lra.
Qed.

Lemma constrained_last_play k : first + warm_up o < plays p k T -> exists t,
  constrained t /\ action p t = k /\ forall f, tally p f k T = tally p f k t + f t.
Proof.
  intros many. know warm_range. know first_range.
  destruct (last_play p k T) as (t & ? & E & last); [lra|]. exists t. split; [|easy].
  apply late_play; try easy. rewrite E. generalize (last (fun _ => 1)).
  fold (plays p k T) (plays p k t). compare_whole (plays p k T) (first + warm_up o); lra.
Qed.

Lemma guaranteed at_least : holds (Guarantees worst level at_least) -> at_least <= total p U_F T.
Proof.
  destruct (horizon_is sane) as (horizon_T & positive). intros [H|H].
  { replace (Q2R at_least) with (INR T * (at_least / horizon)) by (rewrite horizon_T; field; lra).
    rewrite <- sum_const. apply sum_le. intros t small. eapply Rle_trans; [|now apply paid_worst].
    generalize (H _ (action_small p ok t small)). cbn. intros. apply div_le; lra. }
  cbn [holds value] in H. rewrite value_Sum, <- INR_IZR_INZ in H. apply (Rle_trans _ _ _ H).
  set (waived := fun k : nat => _). know width_nonneg. know (le_INR _ _ (some_action sane)).
  cbn in K0.
  (* Cauchy-Schwarz: each root lies under its tangent at the mean count s * s. *)
  pose (s := sqrt (horizon / INR n)). assert (0 < s) by (apply sqrt_lt_R0, Rdiv_lt_0_compat; lra).
  assert (S : IZR horizon = INR n * (s * s))
    by (unfold s; rewrite sqrt_sqrt by (apply div_nonneg; lra); field; lra).
  assert (G : sum n (fun k => (level - width o / (2 * s)) * plays p k T + - (width o * s / 2))
    <= sum n (fun k => tally p (payoff p U_F) k T + waived k)).
  2: { rewrite !sum_plus, sum_scale, sum_const, sum_plays, sum_tally, horizon_T in G by easy.
    replace (INR n * horizon) with ((INR n * s) * (INR n * s)) by (rewrite S; ring).
    rewrite sqrt_square by nra. unfold total.
    enough (width o / (2 * s) * horizon = width o * INR n * s / 2) by lra. rewrite S. field. lra. }
  apply sum_le. intros k small. know (plays_range p k T). know (past_range sane k).
  assert (width o * sqrt (plays p k T) <= width o / (2 * s) * plays p k T + width o * s / 2).
  { know (sqrt_sqrt (plays p k T)). set (r := sqrt (plays p k T)) in *. rewrite <- K3.
    replace (width o / (2 * s) * (r * r) + width o * s / 2)
      with (width o * r + width o * ((r - s) * (r - s)) / (2 * s)) by (field; lra).
    know (div_nonneg _ (2 * s) (Rmult_le_pos _ _ K (Rle_0_sqr (r - s)))). unfold Rsqr in *. lra. }
  enough (level * plays p k T - width o * sqrt (plays p k T) <= tally p (payoff p U_F)
    k T + waived k)
    by lra.
  unfold waived. cbn [value]. rewrite !value_Max. cbn [value].
  generalize (Rmax_l (first + warm_up o) 1) (Rmax_r (first + warm_up o) 1)
    (Rmax_l (level + - entry worst k) 0) (Rmax_r (level + - entry worst k) 0).
  set (head := past_count k * _ + _). generalize (Rmax_l head 0) (Rmax_r head 0).
  generalize (Rmax head 0) (Rmax (first + warm_up o) 1) (Rmax (level + - entry worst k) 0).
  intros credit free loss. intros. know (Rmult_le_pos _ _ K (sqrt_pos (plays p k T))).
  destruct (Rle_lt_dec (plays p k T) (first + warm_up o)) as [|many].
  - assert (entry worst k * plays p k T <= tally p (payoff p U_F) k T)
      by (apply tally_at_least; intros t ? <-; now apply paid_worst).
    times (loss - level + entry worst k) (plays p k T). times (free - plays p k T) loss. lra.
  - destruct (constrained_last_play k many) as (t & C & <- & last).
    know (rewards_needed _ t level small C (level_kept t C)). know (paid_worst t (proj2 C)).
    set (k := action p t) in *. cbn [value] in *. rewrite last.
    assert (N : plays p k T = plays p k t + 1) by apply (last (fun _ => 1)).
    assert (sqrt (count p k t) <= sqrt (past_count k) + sqrt (plays p k T)).
    { know (sqrt_sqrt (past_count k)). know (sqrt_sqrt (plays p k T)).
      know (sqrt_pos (past_count k)). know (sqrt_pos (plays p k T)).
      rewrite <- sqrt_square by lra. apply sqrt_le_1_alt. unfold count.
      times (sqrt (past_count k)) (sqrt (plays p k T)). lra. }
    assert (width o * sqrt (count p k t) <= width o * (sqrt (past_count k) + sqrt (plays p k T)))
      by now apply Rmult_le_compat_l.
    times (free - 1) loss. unfold count, head in *. rewrite N in *. lra.
Qed.
End EveryLeader.
End Outlook.
