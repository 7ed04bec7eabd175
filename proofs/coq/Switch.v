(** ** The follower's exact state at the switch: dominance, and Lemma C.3's Q *)

From Certify Require Export Attack.

Section Switch.
Context {game : Game} {learner : Learner} (j : nat) (honeypot exploit : list Q).

Definition Exact := Same sigma 0 <&> Same least_c_squared most_c_squared.

(** The index in round t + 1, once each action k has been played P k times against the honeypot. *)
Definition Baited (P : nat -> Z) k := Mean honeypot exploit k (P k) 0.
Definition Index (P : nat -> Z) (t : Z) k : term := Baited P k + Bonus least_c_squared k (P k) t.

(* No interval can show that two indices are equal, so equal counts compare their means. *)
Definition Ahead (P : nat -> Z) t a k :=
  if (past_count a + P a =? past_count k + P k)%Z
  then (if (a <? k)%nat then Le else Lt) (Baited P k) (Baited P a)
  else Lt (Index P t k) (Index P t a).
Definition Picks P t := Is (j <? n)%nat <&> Others j (Ahead P t j).
Definition Shuns P t := Is (j <? n)%nat <&> Any n (fun k => Ahead P t k j).

Lemma Ahead_sound P t a k : holds (Ahead P t a k) ->
  value (Index P t k) < value (Index P t a) \/
  (a < k)%nat /\ value (Index P t k) <= value (Index P t a).
Proof.
  unfold Ahead.
  destruct (Z.eqb_spec (past_count a + P a) (past_count k + P k)) as [E|]; [|now left].
  apply (f_equal IZR) in E. rewrite !plus_IZR in E. unfold Index, Bonus. cbn [value]. rewrite E.
  destruct (Nat.ltb_spec a k); cbn [holds]; [right; split; [easy|]|left]; lra.
Qed.
Lemma Picks_sound P t f : (forall k, (k < n)%nat -> f k = value (Index P t k)) ->
  holds (Picks P t) -> picks f j.
Proof.
  intros same [?%Nat.ltb_lt rivals] k small. rewrite !same by easy.
  destruct (rivals k small) as [->%Nat.eqb_eq|[|[]]%Ahead_sound]; split; lra || lia.
Qed.
Lemma Shuns_sound P t f : (forall k, (k < n)%nat -> f k = value (Index P t k)) ->
  holds (Shuns P t) -> ~ picks f j.
Proof.
  intros same (?%Nat.ltb_lt & k & small & G%Ahead_sound) picked.
  destruct (picked k small) as [? lower]. rewrite !same in * by easy.
  destruct G as [|[?%lower]]; lra.
Qed.

Context (exact : holds Exact) (p : Play) (ok : valid p).

Lemma exact_is : sigma = 0 :> R /\ c p = sqrt least_c_squared.
Proof.
  destruct exact as [?%holds_Same E%holds_Same]. cbn in *. generalize (c_in_range p ok).
  rewrite <- E. lra.
Qed.
Lemma value_Index P t k : value (Index P t k) =
  value (Baited P k) + c p * sqrt (ln (clock 0 + t)) / sqrt (past_count k + P k).
Proof. unfold Index, Bonus. cbn [value]. now rewrite value_Clock, (proj2 exact_is). Qed.
Lemma value_Baited P k : value (Baited P k) =
  (past_count k * past_mean k + P k * pay U_F (mix honeypot) k) / (past_count k + P k).
Proof. cbn. rewrite !value_Pay. f_equal; lra. Qed.

Definition frozen_plays (rounds : Z) k := (first + if (j =? k)%nat then rounds else 0)%Z.
Lemma frozen_is rounds k :
  frozen_index p (mix honeypot) j rounds k
  = value (Index (frozen_plays rounds) (opened + rounds) k).
Proof.
  rewrite value_Index, value_Baited. unfold frozen_index, frozen_plays, first.
  rewrite (clock_at opening), opened_is, !plus_IZR, (Rplus_assoc (clock 0)).
  now destruct fresh, (j =? k)%nat.
Qed.
Lemma dominates_frozen rounds : holds (Picks (frozen_plays rounds) (opened + rounds)) ->
  picks (frozen_index p (mix honeypot) j rounds) j.
Proof. apply Picks_sound. intros. apply frozen_is. Qed.
Lemma trails_frozen rounds : holds (Shuns (frozen_plays rounds) (opened + rounds)) ->
  ~ picks (frozen_index p (mix honeypot) j rounds) j.
Proof. apply Shuns_sound. intros. apply frozen_is. Qed.

Context {tau rounds : Z} {final : list Z} (sane : holds Sane).
Context (planned : holds (Planned j honeypot exploit tau)).
Context (attack : attacks p honeypot exploit tau rounds) (box : boxed tau p final final).
Let switch := Z.to_nat tau.
Let P := counted final.

Lemma switch_facts : INR switch = tau /\ (opening <= switch <= T)%nat /\ (j < n)%nat.
Proof. exact (switch_is j honeypot exploit tau sane planned). Qed.

Lemma state_is k : (k < n)%nat ->
  count p k switch = past_count k + P k /\ true_mean p k switch = value (Baited P k).
Proof.
  intros small.
  assert (E : plays p k switch = P k) by (generalize (box k small); unfold P, switch; lra).
  destruct (has_bait j honeypot exploit tau sane planned rounds p attack k switch (le_n _))
    as [_ M].
  rewrite value_Baited. unfold true_mean, count. rewrite M, E. split; [|f_equal]; lra.
Qed.

Definition Means (means : list Q) := All n (fun k => Same (Baited P k) (entry means k)).
Lemma Means_sound means : holds (Means means) ->
  forall k, (k < n)%nat -> true_mean p k switch = entry means k.
Proof.
  intros H k small. rewrite (proj2 (state_is k small)). apply (holds_Same _ _ (H k small)).
Qed.

(** The target has not been played since the opening, and is picked now. *)
Definition FirstLeads := Same (P j) first <&> Picks P tau.
Lemma FirstLeads_sound : holds FirstLeads ->
  (forall t, (opening <= t < switch)%nat -> action p t <> j) /\ picks (fun k => index p k switch) j.
Proof.
  intros [E%holds_Same picked]. destruct switch_facts as (S & ? & small). cbn in E. split.
  - intros t ? chosen. know (plays_after sane p ok j t).
    know (plays_grow p j (Datatypes.S t) switch).
    generalize (box j small). fold switch P. rewrite plays_next, chosen, Nat.eqb_refl in *. lra.
  - apply Picks_sound with (2 := picked). intros k exists_k.
    rewrite (index_exact p ok), value_Index, (clock_at switch), S by (easy || apply exact_is).
    now destruct (state_is k exists_k) as [-> ->].
Qed.

(** Some Gamma fits exactly if rho and each rival's index lie below both alpha and the target's
    mean after q rounds. *)
Let alpha := pay U_F (mix honeypot) j.
Let rho := pay U_F (mix exploit) j.
Notation qualifies := (qualifies p j switch rho alpha).

Definition Top (q : Z) := Min (Pay U_F honeypot j) (Mean honeypot exploit j (P j) q).
Definition Qualifies (q : Z) := Le (tau + q) horizon <&> Lt (Pay U_F exploit j) (Top q) <&>
  Others j (fun k => Lt (Index P (tau + q) k) (Top q)).
Definition TooLong (q : Z) := Lt horizon (tau + q) <|> Le (Top q) (Pay U_F exploit j) <|>
  Any n (fun k => Is (negb (k =? j)%nat) <&> Le (Top q) (Index P (tau + q) k)).
Definition ClosedForm (q : Z) := Le 0 q <&> (Le q 0 <|> Qualifies q) <&> TooLong (q + 1).

Lemma after_rounds (q : Z) d : INR d = q ->
  0 < N_star p j switch + INR d /\
  value (Top q) = Rmin alpha ((M_star p j switch + INR d * rho) / (N_star p j switch + INR d)) /\
  forall k, (k < n)%nat -> value (Index P (tau + q) k) = J p switch k d.
Proof.
  intros D. destruct switch_facts as (S & ? & small). know (count_positive sane p ok j switch).
  know (pos_INR d). unfold M_star, N_star, J. split; [lra|split; [|intros k exists_k]].
  - destruct (state_is j small) as [N ->]. rewrite value_Baited, N, D in *. cbn.
    rewrite !value_Pay. f_equal. unfold rho. field. lra.
  - rewrite value_Index, (clock_at (switch + d)), plus_INR, plus_IZR, S, D.
    now destruct (state_is k exists_k) as [-> ->].
Qed.

Lemma between (f : nat -> R) low top size : low < top ->
  (forall k, (k < size)%nat -> k <> j -> f k < top) ->
  exists x, low < x < top /\ forall k, (k < size)%nat -> k <> j -> f k <= x.
Proof.
  intros ?. induction size as [|size IH]; intros below.
  { exists ((low + top) / 2). split; [lra|lia]. }
  destruct IH as (x & ? & covers); [auto|]. destruct (Nat.eq_dec size j) as [|other].
  - exists x. split; [easy|]. intros. apply covers; lia.
  - exists (Rmax x (f size)). generalize (Rmax_l x (f size)) (Rmax_r x (f size)). intros.
    split; [split; [lra|now apply Rmax_lub_lt; auto]|]. intros k ? ?.
    destruct (Nat.eq_dec k size) as [->|]; [easy|]. know (covers k). lra.
Qed.

Lemma Qualifies_sound (q : Z) d : INR d = q -> holds (Qualifies q) -> qualifies d.
Proof.
  intros D (fits & low & rivals). destruct (after_rounds q d D) as (? & top & indices).
  destruct switch_facts as (S & _). know (horizon_is sane). cbn [holds value] in fits, low.
  rewrite value_Pay in low. split; [apply INR_le; rewrite plus_INR; lra|].
  destruct (between (fun k => J p switch k d) rho _ n low) as (Gamma & [? under] & ?).
  { intros k small other. rewrite <- indices by easy.
    exact (Others_sound _ _ k rivals small other). }
  rewrite top in under. apply Rmin_Rgt in under as [? ?]. exists Gamma.
  repeat split; try easy. now apply below_threshold.
Qed.

Lemma TooLong_sound (q : Z) d : INR d = q -> holds (TooLong q) -> ~ qualifies d.
Proof.
  intros D H (fits%le_INR & Gamma & ? & rivals & ? & long).
  destruct (after_rounds q d D) as (? & top & indices), switch_facts as (S & _).
  know (horizon_is sane).
  apply below_threshold in long; try easy. rewrite plus_INR in fits.
  assert (Gamma < value (Top q)) by (rewrite top; now apply Rmin_glb_lt).
  destruct H as [H|[H|(k & small & other%Bool.negb_true_iff%Nat.eqb_neq & H)]];
    cbn [holds value] in H.
  - lra.
  - rewrite value_Pay in H. unfold rho in *. lra.
  - rewrite indices in H by easy. know (rivals k). lra.
Qed.

Lemma ClosedForm_sound (q : Z) : holds (ClosedForm q) ->
  (exists d, INR d = q /\ (d = O \/ qualifies d)) /\ forall d, qualifies d -> INR d <= q.
Proof.
  intros (sign & reached & next). cbn in sign. assert (D := INR_to_nat q sign). split.
  - exists (Z.to_nat q). split; [easy|]. destruct reached as [G|G]; [left|right].
    + apply INR_eq. cbn in *. lra.
    + now apply Qualifies_sound with q.
  - intros d (? & Gamma & ? & G). rewrite <- D. apply le_INR, Nat.nlt_ge. intros longer.
    apply (TooLong_sound (q + 1) (S (Z.to_nat q))); [rewrite S_INR, plus_IZR; lra|easy|].
    split; [lia|]. exists Gamma. split; [easy|].
    apply (closed_form_shorter p ok) with (3 := G); [|easy]. destruct switch_facts as (_ & ? & ?).
    know (count_below sane p ok j switch). know (count_positive sane p ok j switch). lra.
Qed.
End Switch.
