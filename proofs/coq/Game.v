(** ** A game and its mixtures

    Actions count from 0 here. *)

From Coq Require Export String Reals QArith Qreals List Lra Lia Classical.
Export ListNotations.
#[export] Unset Lia Cache. #[export] Unset Nia Cache. #[export] Unset Nra Cache.
Open Scope R_scope.
Coercion Q2R : Q >-> R.
Coercion IZR : Z >-> R.

Fixpoint sum (size : nat) (f : nat -> R) : R :=
  match size with O => 0 | S last => sum last f + f last end.
Definition entry (row : list Q) (i : nat) : Q := nth i row 0%Q.
Definition counted (row : list Z) (i : nat) : Z := nth i row 0%Z.
Definition matrix (rows : list (list Q)) (i j : nat) : Q := entry (nth i rows []) j.

(** The leader has m rows and the follower n columns. *)
Class Game := { m : nat; n : nat; U_L : nat -> nat -> Q; U_F : nat -> nat -> Q }.

Section Game.
Context {game : Game}.

Definition mixture (x : nat -> R) := (forall i, (i < m)%nat -> 0 <= x i) /\ sum m x = 1.
Definition pay (U : nat -> nat -> Q) (x : nat -> R) (j : nat) := sum m (fun i => x i * U i j).
Definition mix (weights : list Q) : nat -> R := fun i => entry weights i.
Definition best_response x j :=
  (j < n)%nat /\ forall k, (k < n)%nat -> pay U_F x k <= pay U_F x j.

(** The least, and the largest, of f 0 ... f (size - 1). *)
Definition is_least size (f : nat -> R) v :=
  (exists i, (i < size)%nat /\ f i = v) /\ forall i, (i < size)%nat -> v <= f i.
Definition is_largest size (f : nat -> R) v :=
  (exists i, (i < size)%nat /\ f i = v) /\ forall i, (i < size)%nat -> f i <= v.
End Game.
