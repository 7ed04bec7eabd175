(** ** The main results of "Optimism as a Vulnerability", in their corrected forms

    Each speaks of a [valid] play, so of the follower round by round. Game.v and Ucb.v define
    the terms that are not defined here. *)

From Certify Require Export Play.

Section Paper.
Context {game : Game} {learner : Learner} (p : Play) (ok : valid p).
Context (j : nat) (target_exists : (j < n)%nat).

(** The leader plays x in the rounds after round [start], up to round [stop]. *)
Definition keeps_to x start stop := forall t, (start <= t < stop)%nat -> row p t = x.

(** The follower's own average of k's rewards, noise included. *)
Definition average k t := true_mean p k t + tally p (noise p) k t / count p k t.

(** The follower plays the target in each of the q rounds after round tau. *)
Definition stays tau q := forall r, (r < q)%nat -> action p (tau + r) = j.

(** Delta is the length of the lock-in: after it the horizon ends, or the follower leaves. *)
Definition lasts tau Delta :=
  (tau + Delta <= T)%nat /\ stays tau Delta /\
  ((tau + Delta < T)%nat -> action p (tau + Delta) <> j).

(** After round tau the leader plays the exploit until it has seen the follower leave. *)
Definition traps exploit tau :=
  forall q, (tau + q < T)%nat -> stays tau q -> row p (tau + q) = exploit.

(** By round t the opening is over, and every action has been played. *)
Definition under_way t := (opening <= t <= T)%nat /\ forall k, (k < n)%nat -> 1 <= count p k t.

Lemma count_grows k s t : (s <= t)%nat -> count p k s <= count p k t.
Proof. intros ?%(plays_grow p k). unfold count. lra. Qed.

Lemma clock_positive t : under_way t -> 0 < clock t.
Proof.
  intros [? played]. generalize (sum_le n _ _ played) (le_INR _ _ target_exists) (pos_INR j).
  rewrite sum_const, sum_counts, S_INR by easy. unfold lag. destruct (_ && _)%bool; lra.
Qed.

Lemma stays_shorter tau a b : (a <= b)%nat -> stays tau b -> stays tau a.
Proof. intros ? H r ?. apply H. lia. Qed.

Lemma mean_after x k start stop : (start <= stop)%nat -> keeps_to x start stop ->
  1 <= count p k start ->
  let samples := count p k stop - count p k start in
  true_mean p k stop
  = (count p k start * true_mean p k start + samples * pay U_F x k) / (count p k start + samples).
Proof.
  intros later keeps played samples. know (count_grows k start stop).
  enough (E : tally p (payoff p U_F) k stop
    = tally p (payoff p U_F) k start + samples * pay U_F x k)
    by (unfold true_mean; rewrite E; unfold samples; field; lra).
  unfold samples, count. clear - later keeps. induction later as [|t ? IH]; [lra|].
  rewrite plays_next, tally_next, IH by (intros s ?; apply keeps; lia).
  destruct (Nat.eqb_spec (action p t) k) as [<-|]; [|lra].
  unfold payoff at 2. rewrite keeps by lia. lra.
Qed.

Lemma tally_while_it_stays f k tau q : stays tau q ->
  tally p f k (tau + q)
  = tally p f k tau + if (j =? k)%nat then sum q (fun r => f (tau + r)%nat) else 0.
Proof.
  induction q as [|q IH]; intros H; [rewrite Nat.add_0_r; destruct (_ =? _)%nat; cbn; lra|].
  rewrite Nat.add_succ_r, tally_next, IH, (H q) by eauto using stays_shorter.
  destruct (_ =? _)%nat; cbn; lra.
Qed.

Lemma state_while_it_stays tau q : stays tau q ->
  count p j (tau + q) = count p j tau + INR q /\
  forall k, k <> j ->
    count p k (tau + q) = count p k tau /\ true_mean p k (tau + q) = true_mean p k tau.
Proof.
  intros H. unfold true_mean, count, plays. split; [|intros k ?];
    rewrite !tally_while_it_stays by easy.
  - rewrite Nat.eqb_refl, sum_const. lra.
  - now rewrite (proj2 (Nat.eqb_neq j k)), !Rplus_0_r by auto.
Qed.

Lemma trapped_in exploit tau q : traps exploit tau -> (tau + q <= T)%nat -> stays tau q ->
  keeps_to exploit tau (tau + q).
Proof.
  intros trap ? H t ?. replace t with (tau + (t - tau))%nat by lia. apply trap; [lia|].
  apply stays_shorter with q; [lia|easy].
Qed.

(** Every play has a lock-in of some length, which may be 0. *)
Lemma some_length_lasts tau : (tau <= T)%nat -> exists Delta, lasts tau Delta.
Proof.
  intros ?. apply NNPP. intros none.
  assert (all : forall q, (tau + q <= T)%nat -> stays tau q).
  { induction q as [|q IH]; intros ? r ?; [lia|]. feed IH.
    destruct (Nat.eq_dec r q) as [->|]; [|apply IH; lia].
    apply NNPP. intros ?. apply none. exists q. split; [lia|easy]. }
  apply none. exists (T - tau)%nat. split; [lia|split; [apply all|]; lia].
Qed.

(** Theorem 6.1 needs no assumption about noise. A positive margin puts the leader ahead of V
    until the escape, and no further: the paper counts V for each later round, but a UCB follower
    does not best-respond. From the escape on, count only the follower's worst reply. *)
Theorem theorem_6_1 honeypot exploit tau Delta (V H_min : R) :
  keeps_to honeypot 0 tau -> traps exploit tau -> (tau + Delta <= T)%nat -> stays tau Delta ->
  (forall k, (k < n)%nat -> H_min <= pay U_L honeypot k) ->
  let L_star := pay U_L exploit j in
  (INR Delta * (L_star - V) - INR tau * (V - H_min) > 0 ->
   total p U_L (tau + Delta) > INR (tau + Delta) * V) /\
  forall commitment (at_escape later : R),
    (tau + Delta < T)%nat -> keeps_to commitment (tau + Delta + 1) T ->
    (forall k, (k < n)%nat -> at_escape <= pay U_L exploit k /\ later <= pay U_L commitment k) ->
    INR tau * H_min + INR Delta * L_star + at_escape + (INR T - INR (tau + Delta) - 1) * later
    <= total p U_L T.
Proof.
  intros baiting trap early locked least L_star.
  assert (adds : forall a b (v : R), (a <= b)%nat ->
    (forall t, (a <= t < b)%nat -> v <= payoff p U_L t) ->
    total p U_L a + (INR b - INR a) * v <= total p U_L b).
  { induction 1 as [|b ? IH]; intros each; [lra|]. rewrite S_INR.
    generalize (IH ltac:(intros; apply each; lia)) (each b ltac:(lia)). unfold total. cbn [sum].
    lra. }
  assert (A : 0 + (INR tau - 0) * H_min <= total p U_L tau).
  { apply (adds O); [lia|]. intros t ?. unfold payoff. rewrite baiting by easy.
    apply least, (action_small p ok). lia. }
  assert (B : total p U_L tau + (INR (tau + Delta) - INR tau) * L_star
    <= total p U_L (tau + Delta)).
  { apply adds; [lia|]. intros t ?. unfold payoff.
    rewrite (trapped_in _ _ _ trap early locked) by easy.
    replace t with (tau + (t - tau))%nat by lia. rewrite locked by lia. apply Rle_refl. }
  split; [rewrite plus_INR in *; lra|]. intros commitment at_escape later escape commits worst.
  assert (C : total p U_L (tau + Delta) + at_escape <= total p U_L (S (tau + Delta))).
  { apply Rplus_le_compat_l. unfold payoff. rewrite trap by easy.
    now apply worst, (action_small p ok). }
  assert (D : total p U_L (S (tau + Delta)) + (INR T - INR (S (tau + Delta))) * later
    <= total p U_L T).
  { apply adds; [lia|]. intros t ?. unfold payoff. rewrite commits by lia.
    now apply worst, (action_small p ok). }
  rewrite S_INR, plus_INR in *. lra.
Qed.

Hypothesis no_noise : sigma = 0 :> R.

Lemma average_exact k t : (k < n)%nat -> (t <= T)%nat -> average k t = true_mean p k t.
Proof. intros A B. generalize (index_exact p ok k t no_noise A B). unfold index, average. lra. Qed.

(** Lemma 4.1. The follower may play rivals too: tau_1 counts only the target's samples. *)
Theorem lemma_4_1 honeypot t_0 t : (t_0 <= t <= T)%nat -> keeps_to honeypot t_0 t ->
  let N_0 := count p j t_0 in let mu_0 := average j t_0 in
  let tau_1 := count p j t - N_0 in let alpha := pay U_F honeypot j in
  1 <= N_0 ->
  average j t = (N_0 * mu_0 + tau_1 * alpha) / (N_0 + tau_1) /\
  forall epsilon, 0 < epsilon -> N_0 * (alpha - mu_0 - epsilon) / epsilon <= tau_1 ->
    alpha - epsilon <= average j t.
Proof.
  intros [later ?] keeps N_0 mu_0 tau_1 alpha played.
  assert (E : average j t = (N_0 * mu_0 + tau_1 * alpha) / (N_0 + tau_1)).
  { unfold mu_0. rewrite !average_exact by lia. now apply mean_after. }
  split; [easy|]. intros epsilon ? ?. rewrite E. know (count_grows j t_0 t).
  know (div_back (N_0 * (alpha - mu_0 - epsilon)) epsilon).
  apply le_div; [unfold tau_1, N_0 in *; lra|nra].
Qed.

(** Theorem 4.3, for the round after round t and for no other. The paper's bound is enough, but
    not necessary. The exact test takes each rival's own index; and the rivals are as they were at
    t_0 if the target has taken every round since. *)
Theorem theorem_4_3 honeypot t_0 t : under_way t_0 -> (t_0 <= t < T)%nat ->
  keeps_to honeypot t_0 t ->
  let N_0 := count p j t_0 in let mu_0 := average j t_0 in
  let tau_1 := count p j t - N_0 in let alpha := pay U_F honeypot j in
  let bonus N := c p * sqrt (ln (clock t)) / sqrt N in
  let own := (N_0 * mu_0 + tau_1 * alpha) / (N_0 + tau_1) + bonus (N_0 + tau_1) in
  let dominates := forall k, (k < n)%nat -> k <> j -> index p k t < index p j t in
  (dominates -> action p t = j) /\
  (dominates <-> forall k, (k < n)%nat -> k <> j -> average k t + bonus (count p k t) < own) /\
  (forall B_mu N_min, 1 <= N_min ->
     (forall k, (k < n)%nat -> k <> j -> average k t <= B_mu /\ N_min <= count p k t) ->
     B_mu + bonus N_min < own -> dominates) /\
  (stays t_0 (t - t_0) -> tau_1 = INR (t - t_0) /\
     forall k, (k < n)%nat -> k <> j -> average k t = average k t_0 /\ count p k t = count p k t_0).
Proof.
  intros [? played] ? keeps N_0 mu_0 tau_1 alpha bonus own dominates.
  assert (E : index p j t = own).
  { destruct (lemma_4_1 honeypot t_0 t) as [E _]; [lia|easy|auto|].
    unfold own, mu_0, alpha, tau_1, N_0.
    rewrite <- E, Rplus_minus. reflexivity. }
  split; [|split; [|split]].
  - intros leads. know (action_small p ok t). apply NNPP. intros ?. know (leads (action p t)).
    know (played_leads p ok j t). lra.
  - unfold dominates. rewrite E. reflexivity.
  - intros B_mu N_min ? rivals ? k small other. destruct (rivals k small other). rewrite E.
    change (average k t + bonus (count p k t) < own).
    enough (bonus (count p k t) <= bonus N_min) by lra.
    apply div_mono; [apply Rmult_le_pos; [now apply c_nonneg|apply sqrt_pos]|lra|].
    know (root_pos N_min). split; [lra|now apply sqrt_le_1_alt].
  - intros [N rivals]%state_while_it_stays. replace (t_0 + (t - t_0))%nat with t in * by lia.
    split; [unfold tau_1, N_0; lra|]. intros k ? []%rivals. now rewrite !average_exact by lia.
Qed.

Section LockIn.
Context (exploit : nat -> R) (tau : nat) (switched : under_way tau) (trap : traps exploit tau).
Let rho := pay U_F exploit j.

(** The target wins Section 5's comparison after q locked rounds. *)
Definition wins q := picks (fun k => if (k =? j)%nat then I_star p j tau rho q else J p tau k q) j.

Lemma next_round q : (tau + q < T)%nat -> stays tau q -> action p (tau + q) = j <-> wins q.
Proof.
  intros early locked.
  destruct switched as [? played], (state_while_it_stays _ _ locked) as [N rivals].
  apply (played_is_picked p ok); [easy|lia|]. intros k ?.
  rewrite (index_exact p ok) by (easy || lia).
  destruct (Nat.eqb_spec k j) as [->|[-> ->]%rivals]; [|easy].
  rewrite (mean_after exploit j tau), N; [|lia|apply trapped_in; easy || lia|auto].
  now replace (count p j tau + INR q - count p j tau) with (INR q) by lra.
Qed.

Lemma stays_while_it_wins Q : (tau + Q <= T)%nat -> stays tau Q <-> forall q, (q < Q)%nat -> wins q.
Proof.
  intros early. split.
  - intros locked q ?. apply next_round; [lia|apply stays_shorter with Q; [lia|easy]|auto].
  - induction Q as [|Q IH]; intros each q ?; [lia|]. specialize (IH ltac:(lia) ltac:(auto)).
    destruct (Nat.eq_dec q Q) as [->|]; [apply next_round; auto; lia|apply IH; lia].
Qed.

(** Theorem 5.1, from the follower's real state at the switch, and with its rule for ties: Delta is
    the first q at which the target loses the comparison, or T - tau if there is none. *)
Theorem theorem_5_1 Delta : lasts tau Delta <->
  (tau + Delta <= T)%nat /\ (forall q, (q < Delta)%nat -> wins q) /\
  ((tau + Delta < T)%nat -> ~ wins Delta).
Proof. generalize (stays_while_it_wins Delta) (next_round Delta). unfold lasts. tauto. Qed.

(** Lemma C.1, with the cap at the horizon that the paper omits. *)
Theorem lemma_c_1 (Gamma : nat -> R) Q Delta : lasts tau Delta ->
  (forall q, (q < Q)%nat -> (forall k, (k < n)%nat -> k <> j -> J p tau k q <= Gamma q) /\
     Gamma q < (M_star p j tau + INR q * rho) / (N_star p j tau + INR q)) ->
  (Nat.min Q (T - tau) <= Delta)%nat.
Proof.
  intros (_ & _ & loses)%theorem_5_1 each. apply Nat.nlt_ge. intros ?. apply loses; [lia|].
  destruct (each Delta) as [rivals mean]; [lia|]. intros k small. rewrite Nat.eqb_refl.
  destruct (Nat.eqb_spec k j) as [|other]; [split; [lra|lia]|]. specialize (rivals k small other).
  enough (0 <= c p * sqrt (ln (clock (tau + Delta))) / sqrt (N_star p j tau + INR Delta))
    by (unfold I_star; lra).
  know (proj2 switched j). know (pos_INR Delta). know (root_pos (count p j tau + INR Delta)).
  apply div_nonneg; [apply Rmult_le_pos; [now apply c_nonneg|apply sqrt_pos]|unfold N_star; lra].
Qed.

(** Lemma C.3, with the same cap. The paper's Gamma < alpha is not needed. *)
Theorem lemma_c_3 Gamma Q Delta : lasts tau Delta -> closed_form p j tau rho Gamma Q ->
  (Nat.min Q (T - tau) <= Delta)%nat.
Proof.
  intros lock_in holds_at_Q. apply (lemma_c_1 (fun _ => Gamma) Q Delta lock_in). intros q ?.
  destruct (closed_form_shorter p ok j tau rho Gamma q Q) as (? & ? & ?);
    [now apply clock_positive|lia|easy|].
  split; [easy|]. know (proj2 switched j). know (pos_INR q).
  apply below_threshold; unfold N_star in *; lra.
Qed.
End LockIn.
End Paper.

(** The hypotheses above can be met, for any two mixtures and any switch. *)
Lemma a_trap_can_be_played {game : Game} {learner : Learner} honeypot exploit j tau :
  holds Sane -> (j < n)%nat -> mixture honeypot -> mixture exploit -> (opening <= tau <= T)%nat ->
  exists p Delta, valid p /\ under_way p tau /\ keeps_to p honeypot 0 tau /\
    traps p j exploit tau /\ lasts p j tau Delta.
Proof.
  intros sane small ? ? ?.
  destruct (play_exists sane (fun t _ => if (t <? tau)%nat then honeypot else exploit))
    as (p & ok & rows).
  { intros. now destruct (_ <? _)%nat. }
  destruct (some_length_lasts p j small tau) as [Delta ?]; [easy|]. exists p, Delta.
  split; [easy|split; [split; [easy|]|split; [|split; [|easy]]]].
  - intros. now apply count_positive.
  - intros t ?. rewrite rows. destruct (Nat.ltb_spec t tau); [easy|lia].
  - intros q _ _. rewrite rows. destruct (Nat.ltb_spec (tau + q) tau); [lia|easy].
Qed.
