(** ** Mixtures, by weak duality *)

From Certify Require Export Arithmetic.

Section Duality.
Context {game : Game}.

Definition Pay (U : nat -> nat -> Q) weights j := Sum m (fun i => entry weights i * U i j)%term.
Lemma value_Pay U weights j : value (Pay U weights j) = pay U (mix weights) j.
Proof. apply value_Sum. Qed.
Lemma pays U weights j (v : Q) : holds (Same (Pay U weights j) v) -> pay U (mix weights) j = v.
Proof. rewrite <- value_Pay. apply (holds_Same _ v). Qed.

Definition Mixture size weights :=
  All size (fun i => Le 0 (entry weights i)) <&> Same (Sum size (entry weights)) 1.
Lemma Mixture_sound weights : holds (Mixture m weights) -> mixture (mix weights).
Proof. intros [signs one%holds_Same]. rewrite value_Sum in one. now split. Qed.

Lemma mixture_bound x (f : nat -> R) b :
  mixture x -> (forall i, (i < m)%nat -> f i <= b) -> sum m (fun i => x i * f i) <= b.
Proof.
  intros [signs one] rows. replace b with (b * sum m x) by nra. rewrite <- sum_scale.
  apply sum_le. intros i small. generalize (signs i small) (rows i small). nra.
Qed.

Lemma rows_bound x U U' j k (a a' b : R) : mixture x ->
  (forall i, (i < m)%nat -> a * Q2R (U i j) + a' * Q2R (U' i k) <= b) ->
  a * pay U x j + a' * pay U' x k <= b.
Proof.
  intros mixes rows. eapply Rle_trans; [|apply (mixture_bound x _ b mixes rows)].
  unfold pay. rewrite <- !sum_scale, <- sum_plus. apply sum_le; intros; lra.
Qed.
Lemma pay_at_least x U j (b : R) :
  mixture x -> (forall i, (i < m)%nat -> b <= Q2R (U i j)) -> b <= pay U x j.
Proof.
  intros mixes rows. enough (-1 * pay U x j + 0 * pay U x j <= - b) by lra.
  apply rows_bound; [easy|]. intros i small%rows. lra.
Qed.

Definition Advantage weights i j := Sum n (fun k => entry weights k * (U_F i j - U_F i k))%term.
Definition advantage weights x j := sum n (fun k => entry weights k * (pay U_F x j - pay U_F x k)).
Lemma mixed_advantage weights x j :
  sum m (fun i => x i * value (Advantage weights i j)) = advantage weights x j.
Proof.
  erewrite sum_eq by (intros; unfold Advantage; now rewrite value_Sum, <- sum_scale).
  rewrite sum_swap. apply sum_eq. intros k _. unfold pay. cbn.
  induction m; cbn; nra.
Qed.

Definition Value (V : Q) commitment j (multipliers : list (list Q)) :=
  Mixture m commitment <&> Is (j <? n)%nat <&> Same (Pay U_L commitment j) V <&>
  All n (fun k => Le (Pay U_F commitment k) (Pay U_F commitment j)) <&>
  All n (fun face => let weights := nth face multipliers [] in
    All n (fun k => Le 0 (entry weights k)) <&>
    All m (fun i => Le (U_L i face + Advantage weights i face) V)).

Lemma value_reached {V commitment j multipliers} : holds (Value V commitment j multipliers) ->
  mixture (mix commitment) /\ best_response (mix commitment) j /\ pay U_L (mix commitment) j = V.
Proof.
  intros (mixes%Mixture_sound & small%Nat.ltb_lt & earns%holds_Same & best & _).
  rewrite value_Pay in earns. split; [easy|]. repeat split; try easy.
  intros k H. rewrite <- !value_Pay. now apply best.
Qed.

Lemma value_unbeaten {V commitment response multipliers} :
  holds (Value V commitment response multipliers) ->
  forall x j, mixture x -> best_response x j -> pay U_L x j <= V.
Proof.
  intros (_ & _ & _ & _ & faces) x j mixes [small best]. destruct (faces j small) as [signs rows].
  generalize (mixture_bound x _ _ mixes rows). cbn [value].
  erewrite sum_eq by (intros; apply Rmult_plus_distr_l). rewrite sum_plus, mixed_advantage.
  enough (sum n (fun _ => 0) <= advantage (nth j multipliers []) x j)
    by (rewrite sum_const in *; unfold pay; lra).
  apply sum_le. intros k H. generalize (signs k H) (best k H). cbn. nra.
Qed.

Definition Least size f v := Any size (fun i => Same (f i) v) <&> All size (fun i => Le v (f i)).
Lemma Least_sound size f g v : (forall i, value (f i) = g i) ->
  holds (Least size f v) -> is_least size g (value v).
Proof.
  intros same [(i & small & reached%holds_Same) all].
  split; [exists i|intros k]; rewrite <- same; auto. apply all.
Qed.
End Duality.
