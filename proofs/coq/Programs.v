(** ** The two assumptions and the linear programs behind them; and the limit W *)

From Certify Require Export Duality Ucb.

Section Programs.
Context {game : Game}.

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

Definition BestRival x j v :=
  Any n (fun k => Is (negb (k =? j)%nat) <&> Same (Pay U_F x k) v) <&>
  All n (fun k => Is (k =? j)%nat <|> Le (Pay U_F x k) v).
Lemma BestRival_sound x j v : holds (BestRival x j v) -> best_rival (mix x) j (value v).
Proof.
  intros [(k & ? & ?%Bool.negb_true_iff%Nat.eqb_neq & reached%holds_Same) all]. split.
  - exists k. now rewrite <- value_Pay.
  - intros i [?%Nat.eqb_eq|]%all ?; [easy|now rewrite <- value_Pay].
Qed.

(** No mixture leads every rival by more than the best row leads a mixture of rivals. *)
Definition HoneypotLp (z : Q) x weights j :=
  Mixture m x <&> All n (fun k => Is (k =? j)%nat <|> Le z (Pay U_F x j - Pay U_F x k)) <&>
  Mixture n weights <&> Same (entry weights j) 0 <&> All m (fun i => Le (Advantage weights i j) z).
Lemma HoneypotLp_sound z x weights j : holds (HoneypotLp z x weights j) ->
  (mixture (mix x) /\ leads_by z (mix x) j) /\
  forall y other, mixture y -> leads_by other y j -> other <= z.
Proof.
  intros (?%Mixture_sound & reached & [signs one%holds_Same] & own%holds_Same & rows).
  rewrite value_Sum in one. cbn in one, own. split; [split; [easy|]|].
  - intros k [?%Nat.eqb_eq|G]%reached ?; [easy|]. cbn in G. now rewrite !value_Pay in G.
  - intros y other mixes leads. apply Rle_trans with (2 := mixture_bound y _ _ mixes rows).
    rewrite mixed_advantage, <- (Rmult_1_r other), <- one, <- sum_scale. apply sum_le.
    intros k small. destruct (Nat.eq_dec k j) as [->|rival]; [rewrite own; lra|].
    generalize (signs k small) (leads k small rival). cbn. nra.
Qed.

(** [most] is the optimum plus V, and no mixture with the gap pays the leader more. *)
Definition ExploitLp (V gap best most : Q) x weights j :=
  Mixture m x <&> Same (best + V) most <&> Same (Pay U_L x j) most <&>
  Any n (fun k => Is (negb (k =? j)%nat) <&> Le (Pay U_F x j + gap) (Pay U_F x k)) <&>
  NeverExploits most gap weights j.
Lemma ExploitLp_sound V gap best most x weights j : holds (ExploitLp V gap best most x weights j) ->
  (mixture (mix x) /\ trails_by gap (mix x) j /\ pay U_L (mix x) j - V = best) /\
  forall y, mixture y -> trails_by gap y j -> pay U_L y j - V <= best.
Proof.
  intros (?%Mixture_sound & shift%holds_Same & reached%holds_Same
    & (k & ? & ?%Bool.negb_true_iff%Nat.eqb_neq & ?) & never).
  rewrite value_Pay in reached. cbn in shift, reached. split; [split; [easy|split; [|lra]]|].
  - exists k. now rewrite <- !value_Pay.
  - intros y mixes trails. apply Rnot_lt_le. intros more.
    apply (NeverExploits_sound _ _ _ _ never y mixes). split; [lra|easy].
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
End Programs.
