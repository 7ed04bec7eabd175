(** ** Mixtures, by weak duality *)

Section Duality.
Context {game : Game}.

Definition Pay (U : nat -> nat -> Q) weights j := Sum m (fun i => entry weights i * U i j)%term.
Lemma value_Pay U weights j : value (Pay U weights j) = pay U (mix weights) j.
Proof. apply value_Sum. Qed.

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

Definition Baits x j :=
  Is (1 <? n)%nat <&> All n (fun k => Is (k =? j)%nat <|> Lt (Pay U_F x k) (Pay U_F x j)).
Definition Exploits (V gap : Q) x j :=
  Lt V (Pay U_L x j) <&>
  Any n (fun k => Is (negb (k =? j)%nat) <&> Le (Pay U_F x j + gap) (Pay U_F x k)).
Definition NoBait x j :=
  Is (n <=? 1)%nat <|> Any n (fun k => Is (negb (k =? j)%nat) <&> Le (Pay U_F x j) (Pay U_F x k)).
Definition NoExploit (V gap : Q) x j :=
  Le (Pay U_L x j) V <|> All n (fun k => Is (k =? j)%nat <|> Lt (Pay U_F x k) (Pay U_F x j + gap)).

Lemma Baits_sound x j : holds (Baits x j) -> baits (mix x) j.
Proof.
  intros [two%Nat.ltb_lt rivals]. split; [easy|]. intros k small other. rewrite <- !value_Pay.
  now destruct (rivals k small) as [same%Nat.eqb_eq|].
Qed.
Lemma Exploits_sound V gap x j : holds (Exploits V gap x j) -> exploits V gap (mix x) j.
Proof.
  intros (earns & k & small & other%Bool.negb_true_iff%Nat.eqb_neq & better).
  split; [|exists k]; now rewrite <- !value_Pay.
Qed.
Lemma NoBait_sound x j : holds (NoBait x j) -> ~ baits (mix x) j.
Proof.
  intros [lone%Nat.leb_le|(k & small & other%Bool.negb_true_iff%Nat.eqb_neq & H)] [two leads];
    [lia|].
  generalize (leads k small other). cbn in H. rewrite !value_Pay in H. lra.
Qed.
Lemma NoExploit_sound V gap x j : holds (NoExploit V gap x j) -> ~ exploits V gap (mix x) j.
Proof.
  intros [H|H] (earns & k & small & other & better);
    [|destruct (H k small) as [same%Nat.eqb_eq|G]; [easy|]];
    rewrite <- !value_Pay in *; cbn in *; lra.
Qed.

Definition NeverBaits weights j :=
  Is (n <=? 1)%nat <|>
  Same (entry weights j) 0 <&> Any n (fun k => Lt 0 (entry weights k)) <&>
  All n (fun k => Le 0 (entry weights k)) <&> All m (fun i => Le (Advantage weights i j) 0).
Lemma NeverBaits_sound weights j :
  holds (NeverBaits weights j) -> forall x, mixture x -> ~ baits x j.
Proof.
  intros [lone%Nat.leb_le|(own & (k & small & used) & signs & rows)] x mixes [two leads]; [lia|].
  generalize (mixture_bound x _ _ mixes rows). rewrite mixed_advantage. cbn in *.
  assert (other : k <> j) by (intros ->; lra). assert (lead := leads k small other).
  enough (sum n (fun _ => 0) + entry weights k * (pay U_F x j - pay U_F x k)
    <= advantage weights x j) by (rewrite sum_const in *; nra).
  apply sum_le_but with k; [easy|lra|]. intros i H _.
  destruct (Nat.eq_dec i j) as [->|rival]; [lra|]. generalize (signs i H) (leads i H rival). nra.
Qed.

Definition NeverExploits (V gap : Q) weights j :=
  All n (fun k => Is (k =? j)%nat <|> Le 0 (entry weights k) <&>
    All m (fun i => Le (U_L i j + entry weights k * (U_F i k - U_F i j - gap)) V)).
Lemma NeverExploits_sound V gap weights j :
  holds (NeverExploits V gap weights j) -> forall x, mixture x -> ~ exploits V gap x j.
Proof.
  intros H x mixes (earns & k & small & other & better).
  destruct (H k small) as [same%Nat.eqb_eq|[sign rows]]; [easy|].
  generalize (mixture_bound x _ _ mixes rows). cbn in *.
  replace (sum m _) with
    (pay U_L x j + entry weights k * (pay U_F x k - pay U_F x j - gap * sum m x)).
  - rewrite (proj2 mixes). nra.
  - unfold pay. generalize m as size. induction size; cbn; [|rewrite <- IHsize]; ring.
Qed.

Definition Least size f v := Any size (fun i => Same (f i) v) <&> All size (fun i => Le v (f i)).
Lemma Least_sound size f g v : (forall i, value (f i) = g i) ->
  holds (Least size f v) -> is_least size g (value v).
Proof.
  intros same [(i & small & reached%holds_Same) all].
  split; [exists i|intros k]; rewrite <- same; auto. apply all.
Qed.

Definition Limit (W theta : Q) worst x j multipliers :=
  All n (fun k => Least m (fun i => U_F i k) (entry worst k) <&> Le (entry worst k) theta) <&>
  Any n (fun k => Same (entry worst k) theta) <&>
  Mixture m x <&> Is (j <? n)%nat <&> Le theta (Pay U_F x j) <&> Same (Pay U_L x j) W <&>
  All n (fun k => Le 0 (entry multipliers k) <&>
    All m (fun i => Le (U_L i k + entry multipliers k * (U_F i k - theta)) W)).

Lemma Limit_sound W theta worst x j multipliers : holds (Limit W theta worst x j multipliers) ->
  (forall k, (k < n)%nat -> is_least m (fun i => U_F i k) (entry worst k)) /\
  is_largest n (entry worst) theta /\
  (exists x j, mixture x /\ (j < n)%nat /\ theta <= pay U_F x j /\ pay U_L x j = W) /\
  (forall x j, mixture x -> (j < n)%nat -> theta <= pay U_F x j -> pay U_L x j <= W).
Proof.
  intros (worsts & (k & ? & ?%holds_Same)
    & ?%Mixture_sound & ?%Nat.ltb_lt & ? & ?%holds_Same & faces).
  split; [|split; [|split]].
  - intros i [least _]%worsts. now apply Least_sound with (2 := least).
  - split; [now exists k|]. now intros i [_ below]%worsts.
  - exists (mix x), j. now rewrite <- !value_Pay.
  - intros y i mixes [sign rows]%faces enough. cbn in sign, rows.
    enough (1 * pay U_L y i + entry multipliers i * pay U_F y i <= W + entry multipliers i * theta)
      by nra.
    apply rows_bound; [easy|]. intros r small%rows. lra.
Qed.
End Duality.

